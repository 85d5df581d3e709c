/**
 * The natives of {@code java.lang}: objects, classes, threads, stack traces and system properties.
 */
@NullMarked
package dev.belljar.vm.jdk.lang;

import org.jspecify.annotations.NullMarked;
