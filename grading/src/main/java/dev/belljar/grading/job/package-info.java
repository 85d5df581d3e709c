/** A judge's jobs: one program, its input and its limits, and what became of it. */
@NullMarked
package dev.belljar.grading.job;

import org.jspecify.annotations.NullMarked;
