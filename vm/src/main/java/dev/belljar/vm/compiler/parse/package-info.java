/**
 * Turns bytecode into an SSA graph in one pass. On the way it inlines calls, folds constants and
 * drops redundant loads and checks. It reads the guest's heap, so it must not collect.
 */
@NullMarked
package dev.belljar.vm.compiler.parse;

import org.jspecify.annotations.NullMarked;
