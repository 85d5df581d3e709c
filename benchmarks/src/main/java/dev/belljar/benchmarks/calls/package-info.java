/** Benchmarks of the step between host and guest. */
@NullMarked
package dev.belljar.benchmarks.calls;

import org.jspecify.annotations.NullMarked;
