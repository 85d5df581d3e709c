package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import java.util.Arrays;
import java.util.BitSet;

/** Liveness analysis: which values will still be needed, as sets of node ids. */
public final class Liveness {
  private final BitSet[] atStart;
  private final BitSet inHandlers = new BitSet();

  /** Visits a node with the values that are live after it, its own left out. */
  interface Visitor {
    void visit(Node node, BitSet liveAfter);
  }

  public Liveness(Graph graph) {
    atStart = new BitSet[graph.blocks().size()];
    Arrays.setAll(atStart, _ -> new BitSet());
    boolean changed = true;
    while (changed) {
      changed = false;
      for (BasicBlock block : graph.blocks().reversed()) {
        BitSet live = walkBackwards(block, (_, _) -> {});
        changed |= !live.equals(atStart[block.index]);
        atStart[block.index] = live;
      }
    }
    for (BasicBlock block : graph.blocks())
      if (block.isLandingPad()) inHandlers.or(atStart[block.index]);
  }

  boolean reachesHandler(Node value) {
    return inHandlers.get(value.id);
  }

  /** The values that are live on entry to a block, which leaves out the block's own phis. */
  BitSet atStart(BasicBlock block) {
    return atStart[block.index];
  }

  /**
   * Returns what is live on entry. What a node's landing pad needs counts as live after the node.
   */
  BitSet walkBackwards(BasicBlock block, Visitor visitor) {
    BitSet live = new BitSet();
    for (BasicBlock successor : block.successors) {
      live.or(atStart[successor.index]);
      int edge = successor.phis.isEmpty() ? 0 : successor.predecessors.indexOf(block);
      for (Node phi : successor.phis)
        if (phi.inputs[edge].isVariable()) live.set(phi.inputs[edge].id);
    }
    for (int i = block.nodes.size() - 1; i >= 0; i--) {
      Node node = block.nodes.get(i);
      live.clear(node.id);
      if (node.landingPad != null) live.or(atStart[node.landingPad.index]);
      visitor.visit(node, live);
      for (Node input : node.inputs) if (input.isVariable()) live.set(input.id);
    }
    for (Node phi : block.phis) live.clear(phi.id);
    return live;
  }
}
