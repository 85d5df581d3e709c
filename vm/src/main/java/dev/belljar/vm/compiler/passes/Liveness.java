package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import java.util.Arrays;
import java.util.BitSet;

/** Which values will still be needed, as sets of node ids. */
public final class Liveness {
  private final BitSet[] atStart;

  /** Visits a node with the values that outlive it, its own left out. */
  interface Visitor {
    void visit(Node node, BitSet liveAfter);
  }

  public Liveness(Graph graph) {
    atStart = new BitSet[graph.blocks().size()];
    Arrays.setAll(atStart, _ -> new BitSet());
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Block block : graph.blocks().reversed()) {
        BitSet live = walkBackwards(block, (_, _) -> {});
        changed |= !live.equals(atStart[block.index]);
        atStart[block.index] = live;
      }
    }
  }

  /** The values from other blocks; so not the block's own phis. */
  BitSet atStart(Block block) {
    return atStart[block.index];
  }

  /**
   * Returns what is live at the start. What a node's landing needs counts as outliving the node.
   */
  BitSet walkBackwards(Block block, Visitor visitor) {
    BitSet live = new BitSet();
    for (Block successor : block.successors) {
      live.or(atStart[successor.index]);
      int edge = successor.phis.isEmpty() ? 0 : successor.predecessors.indexOf(block);
      for (Node phi : successor.phis)
        if (phi.inputs[edge].isVariable()) live.set(phi.inputs[edge].id);
    }
    for (int i = block.nodes.size() - 1; i >= 0; i--) {
      Node node = block.nodes.get(i);
      live.clear(node.id);
      if (node.landing != null) live.or(atStart[node.landing.index]);
      visitor.visit(node, live);
      for (Node input : node.inputs) if (input.isVariable()) live.set(input.id);
    }
    for (Node phi : block.phis) live.clear(phi.id);
    return live;
  }
}
