/**
 * Host code for the common cases of hot JDK methods. It works on raw pointers, with one range check
 * for a whole array, and the host has usually optimised it long before any guest method is
 * compiled.
 */
@NullMarked
package dev.belljar.vm.compiler.shortcuts;

import org.jspecify.annotations.NullMarked;
