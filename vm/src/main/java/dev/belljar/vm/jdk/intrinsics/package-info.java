/**
 * Replacements for JDK methods whose bytecode is far slower than what the host can do for the same
 * result. Each is tested against the bytecode that it replaces.
 */
@NullMarked
package dev.belljar.vm.jdk.intrinsics;

import org.jspecify.annotations.NullMarked;
