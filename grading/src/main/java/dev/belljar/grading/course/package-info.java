/** Compiles submissions and grades them with a course's tests. */
@NullMarked
package dev.belljar.grading.course;

import org.jspecify.annotations.NullMarked;
