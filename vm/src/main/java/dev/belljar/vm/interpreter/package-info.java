/**
 * Interprets bytecode, and fills in each method's profile for the compiler.
 *
 * <p>A method starts with no executable instructions. Each is resolved when it is first reached,
 * and then quickened: rewritten to a form that the inner loop runs. Whatever that loop cannot
 * finish at once goes to the slow path, which can do everything.
 */
@NullMarked
package dev.belljar.vm.interpreter;

import org.jspecify.annotations.NullMarked;
