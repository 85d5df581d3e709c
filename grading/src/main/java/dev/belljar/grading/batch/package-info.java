/** Jobs and their results as lines of JSON, run within the host's heap. */
@NullMarked
package dev.belljar.grading.batch;

import org.jspecify.annotations.NullMarked;
