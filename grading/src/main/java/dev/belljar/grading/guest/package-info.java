/**
 * Runs JUnit inside an isolate. The host loads only the records and interfaces of this package. The
 * code uses only what the launchers of JUnit 5 and 6 share.
 */
@NullMarked
package dev.belljar.grading.guest;

import org.jspecify.annotations.NullMarked;
