/**
 * Starts isolates. {@link dev.belljar.vm.launch.Boot} brings up the JDK, and {@link
 * dev.belljar.vm.launch.MainThread} then runs a program as the {@code java} launcher does.
 */
@NullMarked
package dev.belljar.vm.launch;

import org.jspecify.annotations.NullMarked;
