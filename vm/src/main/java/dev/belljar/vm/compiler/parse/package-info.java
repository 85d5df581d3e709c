/**
 * Turns bytecode into a graph in one pass, inlining calls, folding constants and dropping checks
 * that are known to pass as it goes. It reads the guest's heap, so it must not collect.
 */
@NullMarked
package dev.belljar.vm.compiler.parse;

import org.jspecify.annotations.NullMarked;
