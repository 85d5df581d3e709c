package dev.belljar.vm.compiler;

import dev.belljar.vm.compiler.emit.HostClass;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.passes.AddressLowering;
import dev.belljar.vm.compiler.passes.FuelLowering;
import dev.belljar.vm.compiler.passes.GraphVerifier;
import dev.belljar.vm.compiler.passes.Liveness;
import dev.belljar.vm.compiler.passes.LocalAllocation;
import dev.belljar.vm.compiler.passes.Spills;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps from a parsed graph to a host class. None of them touches the guest, so any thread may
 * run them. Under {@code -ea} the graph is verified after each.
 */
final class Pipeline {
  private Pipeline() {}

  /** Returns null if the result would be too large. */
  static @Nullable HostClass compile(Graph graph) {
    optimize(graph, Pass.ORDER);
    return emit(graph);
  }

  static void optimize(Graph graph, List<Pass> passes) {
    assert GraphVerifier.verify(graph, "parsing");
    for (Pass pass : passes) {
      pass.run(graph);
      assert GraphVerifier.verify(graph, pass.name());
    }
  }

  private static boolean countsFuel(Graph graph) {
    for (BasicBlock block : graph.blocks())
      for (Node node : block.nodes) if (node.countsFuel()) return true;
    return false;
  }

  static @Nullable HostClass emit(Graph graph) {
    if (countsFuel(graph)) FuelLowering.run(graph);
    AddressLowering.run(graph);
    assert GraphVerifier.verify(graph, "address lowering");
    Liveness liveness = new Liveness(graph);
    LocalAllocation allocation = new LocalAllocation(graph, liveness);
    Spills spills = new Spills(graph, liveness);
    assert GraphVerifier.verify(graph, "spilling");
    return HostClass.write(graph, allocation, spills);
  }
}
