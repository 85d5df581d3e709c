package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Target;
import dev.belljar.vm.compiler.support.Validity;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.runtime.GuestThread;
import java.util.function.BiConsumer;

/**
 * What to compile, and how boldly.
 *
 * @param osrPc the loop header for on-stack replacement, or {@link Graph#NOT_OSR}
 * @param target what the code may assume of its memory
 * @param nodeBudget the size of graph from which no more ordinary methods are inlined
 * @param compilesUnreached whether the root's code that has never run is compiled too, if it is
 *     linked
 * @param trustsCallSites whether mutable call sites are expected to keep their targets
 * @param validity collects what a hot swap could invalidate
 * @param onDeopt told whenever the compiled code deoptimises
 */
public record CompileRequest(
    InterpretedCode root,
    int osrPc,
    Target target,
    int nodeBudget,
    boolean compilesUnreached,
    boolean trustsCallSites,
    Validity validity,
    BiConsumer<GuestThread, DeoptPoint> onDeopt) {}
