/** Reads class paths and class files to examine them, and writes what was found. */
@NullMarked
package dev.belljar.internal.inspect;

import org.jspecify.annotations.NullMarked;
