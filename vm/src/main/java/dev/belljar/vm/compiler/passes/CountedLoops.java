package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.List;

/** Runs range check elimination and strip mining on each counted loop. */
public final class CountedLoops {
  /** The work in front of a loop costs about as much as this many iterations save. */
  private static final int MIN_ITERATIONS = 8;

  private CountedLoops() {}

  public static void run(Graph graph) {
    List<Loop> loops = Loop.findAll(graph);
    Dominators dominators = loops.isEmpty() ? null : new Dominators(graph);
    // Outer loops come first, because strip mining an inner loop adds blocks to those around it.
    for (Loop loop : loops) {
      Node entryState = loop.header().entryState;
      CountedLoop counted =
          entryState == null || entryState.number < MIN_ITERATIONS
              ? null
              : CountedLoop.recognize(graph, loop);
      if (counted == null || dominators == null) continue;
      boolean inStrips = StripMining.suits(counted);
      List<Node> hoisted = RangeCheckElimination.eliminate(graph, counted, dominators);
      if (inStrips) StripMining.run(graph, counted, hoisted, dominators);
    }
    for (BasicBlock block : graph.blocks()) block.nodes.removeIf(node -> node.op == Op.LOOP_STATE);
    graph.orderBlocks();
  }
}
