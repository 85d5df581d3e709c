/** Writes grades as JSON, JUnit XML and CSV. */
@NullMarked
package dev.belljar.grading.results;

import org.jspecify.annotations.NullMarked;
