package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;

/** Removes nodes whose values nothing needs, and the stack check of a method that calls nothing. */
public final class DeadCodeElimination {
  private DeadCodeElimination() {}

  public static void run(Graph graph) {
    BitSet needed = new BitSet();
    Deque<Node> pending = new ArrayDeque<>();
    boolean calls = false;
    for (BasicBlock block : graph.blocks()) {
      for (Node node : block.nodes) {
        calls |= node.op.effect() == Op.Effect.CALLS;
        if (node.op.effect() != Op.Effect.NONE
            && !node.onlyAllocates()
            && node.op != Op.BOX
            && !(node.op == Op.OR_ELSE && node.immutable)
            && !alwaysPasses(node)) pending.add(node);
      }
    }
    for (Node node = pending.poll(); node != null; node = pending.poll()) {
      if (needed.get(node.id) || (node.op == Op.ENTER && !calls)) continue;
      needed.set(node.id);
      Collections.addAll(pending, node.inputs);
    }
    for (BasicBlock block : graph.blocks()) {
      block.phis.removeIf(phi -> !needed.get(phi.id));
      block.nodes.removeIf(node -> !needed.get(node.id));
    }
    graph.orderBlocks(); // A landing pad may have lost all that threw to it.
  }

  private static boolean alwaysPasses(Node node) {
    return (node.op == Op.CHECK || node.op == Op.GUARD)
        && node.inputs[0].isConstant()
        && node.inputs[1].isConstant()
        && node.condition.holds((int) node.inputs[0].number, (int) node.inputs[1].number);
  }
}
