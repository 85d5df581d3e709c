/**
 * Runs bytecode, and records for the compiler what ran, how often and on which classes.
 *
 * <p>A method starts with no executable instructions. Each is resolved when it is first reached,
 * and then rewritten to a quick form for the main loop. Whatever the loop cannot finish at once
 * goes to the slow path, which knows how to do everything.
 */
@NullMarked
package dev.belljar.vm.interpreter;

import org.jspecify.annotations.NullMarked;
