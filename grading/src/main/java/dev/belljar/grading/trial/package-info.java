/** Runs tests in isolates, and turns what JUnit reports there into results. */
@NullMarked
package dev.belljar.grading.trial;

import org.jspecify.annotations.NullMarked;
