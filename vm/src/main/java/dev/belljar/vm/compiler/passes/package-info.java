/** The passes that optimise a graph, and those that then decide where its values live. */
@NullMarked
package dev.belljar.vm.compiler.passes;

import org.jspecify.annotations.NullMarked;
