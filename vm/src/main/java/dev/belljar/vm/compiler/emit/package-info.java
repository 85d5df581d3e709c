/**
 * Writes a graph out as a hidden host class, whose one method the host's own compilers then
 * optimise.
 */
@NullMarked
package dev.belljar.vm.compiler.emit;

import org.jspecify.annotations.NullMarked;
