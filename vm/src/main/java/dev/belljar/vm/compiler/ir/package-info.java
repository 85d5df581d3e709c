/**
 * The compiler's form of a method: blocks of nodes in static single assignment. It is low-level
 * enough that each node is a few host instructions, and leaves to the host's optimiser all that the
 * host can see for itself.
 */
@NullMarked
package dev.belljar.vm.compiler.ir;

import org.jspecify.annotations.NullMarked;
