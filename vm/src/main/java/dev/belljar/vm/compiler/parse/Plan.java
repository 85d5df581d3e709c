package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.compiler.ir.Exit;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.runtime.GuestThread;
import java.util.function.BiConsumer;

/**
 * How one compilation is to go.
 *
 * @param entryPc a loop header, or {@link Graph#WHOLE_METHOD}
 * @param nodeBudget no more is inlined once the graph is this large
 * @param includesUnrun whether the root's code that has never run is compiled too, where it is
 *     linked
 * @param trustsCallSites whether mutable call sites are expected to go on as they have
 * @param onExit told whenever the compiled code leaves an activation to the interpreter
 */
public record Plan(
    InterpretedCode root,
    int entryPc,
    int nodeBudget,
    boolean includesUnrun,
    boolean trustsCallSites,
    BiConsumer<GuestThread, Exit> onExit) {}
