/**
 * The passes that improve a graph and then decide where its values live. Each is a class with one
 * entry.
 */
@NullMarked
package dev.belljar.vm.compiler.passes;

import org.jspecify.annotations.NullMarked;
