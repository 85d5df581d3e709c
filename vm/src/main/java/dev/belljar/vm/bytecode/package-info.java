/**
 * Method bodies in the form that the interpreter, the compiler and the collector all read: one
 * {@code int} per instruction, and what each frame slot holds before it.
 */
@NullMarked
package dev.belljar.vm.bytecode;

import org.jspecify.annotations.NullMarked;
