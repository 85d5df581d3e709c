/** Keeps the isolates that run at once within the machine's memory. */
@NullMarked
package dev.belljar.grading.room;

import org.jspecify.annotations.NullMarked;
