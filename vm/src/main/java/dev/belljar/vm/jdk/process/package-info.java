/** The natives of {@code ProcessBuilder} and {@code ProcessHandle}. */
@NullMarked
package dev.belljar.vm.jdk.process;

import org.jspecify.annotations.NullMarked;
