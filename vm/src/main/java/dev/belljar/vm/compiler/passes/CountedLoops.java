package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.List;

/**
 * Takes range checks and polls out of counted loops. It is the last pass to need checkpoints, and
 * drops them.
 */
public final class CountedLoops {
  /** The work in front of a loop costs about as much as this many iterations save. */
  private static final int MIN_ITERATIONS = 8;

  private CountedLoops() {}

  public static void optimize(Graph graph) {
    List<Loop> loops = Loop.findAll(graph);
    Dominators dominators = loops.isEmpty() ? null : new Dominators(graph);
    // Outer loops first, while their blocks are still all that they were found to be.
    for (Loop loop : loops) {
      Node checkpoint = loop.header().checkpoint;
      CountedLoop counted =
          checkpoint == null || checkpoint.number < MIN_ITERATIONS
              ? null
              : CountedLoop.recognize(graph, loop);
      if (counted == null || dominators == null) continue;
      boolean inStrips = Strips.suit(counted);
      List<Node> hoisted = RangeChecks.eliminate(graph, counted, dominators);
      if (inStrips) Strips.cut(graph, counted, hoisted, dominators);
    }
    for (Block block : graph.blocks()) block.nodes.removeIf(node -> node.op == Op.CHECKPOINT);
    graph.orderBlocks();
    DeadCode.remove(graph);
  }
}
