package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reference stores that need no card mark: those of a constant, and those into an object
 * that is sure to be young. The latter need no other barrier either.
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
        else if (node.op == Op.STORE || node.op == Op.STORE_ELEMENT) {
          node.isIntoNewObject = node.inputs[0] == newest;
          node.needsNoCard =
              node.isIntoNewObject || node.inputs[node.inputs.length - 1].isConstant();
        }
      }
      newestAtEnd[block.index] = newest;
    }
  }
}
