/**
 * The back end: writes a graph out as a hidden host class, whose one method the host's compilers
 * turn into machine code.
 */
@NullMarked
package dev.belljar.vm.compiler.emit;

import org.jspecify.annotations.NullMarked;
