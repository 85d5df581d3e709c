/**
 * Partial intrinsics: host code for the common cases of hot JDK methods. It works on raw pointers,
 * with one range check for a whole array.
 */
@NullMarked
package dev.belljar.vm.compiler.intrinsics;

import org.jspecify.annotations.NullMarked;
