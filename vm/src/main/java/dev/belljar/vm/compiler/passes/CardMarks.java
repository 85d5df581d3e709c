package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stores of references that need no card mark: of a constant, or into an object that is
 * still young.
 */
public final class CardMarks {
  private CardMarks() {}

  public static void elide(Graph graph) {
    @Nullable Node[] newestAtEnd = new Node[graph.blocks().size()];
    for (Block block : graph.blocks()) {
      Node newest =
          block.predecessors.size() == 1 ? newestAtEnd[block.predecessors.getFirst().index] : null;
      for (Node node : block.nodes) {
        if (node.op == Op.NEW) newest = node;
        else if (node.op.isSafepoint() && node.op != Op.CHECK) newest = null;
        else if (node.op == Op.STORE || node.op == Op.STORE_ELEMENT)
          node.needsNoCard =
              node.inputs[0] == newest || node.inputs[node.inputs.length - 1].isConstant();
      }
      newestAtEnd[block.index] = newest;
    }
  }
}
