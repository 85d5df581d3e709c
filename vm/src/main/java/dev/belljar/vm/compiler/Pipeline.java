package dev.belljar.vm.compiler;

import dev.belljar.vm.compiler.emit.HostClass;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.passes.CardMarks;
import dev.belljar.vm.compiler.passes.CountedLoops;
import dev.belljar.vm.compiler.passes.DeadCode;
import dev.belljar.vm.compiler.passes.Guards;
import dev.belljar.vm.compiler.passes.Liveness;
import dev.belljar.vm.compiler.passes.LoopInvariants;
import dev.belljar.vm.compiler.passes.Pointers;
import dev.belljar.vm.compiler.passes.RedundantPhis;
import dev.belljar.vm.compiler.passes.ScalarReplacement;
import dev.belljar.vm.compiler.passes.Spills;
import dev.belljar.vm.compiler.passes.UnusedBoxes;
import dev.belljar.vm.compiler.passes.Variables;
import dev.belljar.vm.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The steps from a parsed graph to a host class. None of them touches the guest, so any thread may
 * run them.
 */
final class Pipeline {
  private Pipeline() {}

  /** Returns null if the result would be too large. */
  static @Nullable HostClass compile(Graph graph, @Nullable Memory only) {
    RedundantPhis.remove(graph);
    DeadCode.remove(graph);
    ScalarReplacement.apply(graph);
    UnusedBoxes.remove(graph);
    Guards.form(graph);
    LoopInvariants.hoist(graph);
    CountedLoops.optimize(graph);
    CardMarks.elide(graph);
    Pointers.insert(graph);
    Liveness liveness = new Liveness(graph);
    Variables variables = new Variables(graph, liveness);
    Spills spills = new Spills(graph, liveness);
    return HostClass.write(graph, variables, spills, only);
  }
}
