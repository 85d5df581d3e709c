package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.runtime.GuestThread;
import java.util.BitSet;
import java.util.function.BiConsumer;

/**
 * A place where compiled code leaves an activation to the interpreter, because what follows had not
 * run when it was compiled. Any activations that it was inlined into stay compiled.
 *
 * @param slots for each value of the exiting node, its slot in the interpreted frame
 * @param wide which of those values take two slots
 * @param top the number of slots in use
 * @param unwinding whether the only operand is an exception thrown at {@code pc}, with a handler
 *     yet to find
 * @param onTaken told each time, so that code which exits often can be replaced
 */
public record Exit(
    InterpretedCode code,
    int pc,
    int[] slots,
    BitSet wide,
    int top,
    boolean unwinding,
    BiConsumer<GuestThread, InterpretedCode> onTaken) {}
