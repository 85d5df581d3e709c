/** Prepares what the benchmarks run: classes, libraries, input and a folder for them. */
@NullMarked
package dev.belljar.benchmarks.inputs;

import org.jspecify.annotations.NullMarked;
