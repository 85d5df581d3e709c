package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reference stores that need no write barrier: those of a constant, and those into an
 * object that is sure to be young.
 */
public final class CardMarkElimination {
  private CardMarkElimination() {}

  public static void run(Graph graph) {
    @Nullable Node[] newestAtEnd = new Node[graph.blocks().size()];
    for (BasicBlock block : graph.blocks()) {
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
