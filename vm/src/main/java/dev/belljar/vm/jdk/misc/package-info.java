/**
 * The natives of {@code jdk.internal}: {@code Unsafe}, signals, and what the JDK asks about its VM.
 */
@NullMarked
package dev.belljar.vm.jdk.misc;

import org.jspecify.annotations.NullMarked;
