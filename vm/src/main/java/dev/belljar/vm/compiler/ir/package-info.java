/**
 * The compiler's intermediate representation: basic blocks of nodes in static single assignment
 * (SSA) form. Each node is a few host instructions. Whatever the host's optimiser can see for
 * itself is left to it.
 */
@NullMarked
package dev.belljar.vm.compiler.ir;

import org.jspecify.annotations.NullMarked;
