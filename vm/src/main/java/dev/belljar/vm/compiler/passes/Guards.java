package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.List;

/** Turns each branch to an exit into a guard, and joins the blocks that this leaves in a row. */
public final class Guards {
  private Guards() {}

  public static void form(Graph graph) {
    for (Block block : graph.blocks()) {
      boolean changed = !block.nodes.isEmpty();
      while (changed) changed = formGuard(graph, block) || absorbSuccessor(block);
    }
    graph.orderBlocks();
  }

  private static boolean formGuard(Graph graph, Block block) {
    Node branch = block.last();
    if (branch.op != Op.BRANCH || mayCountLoop(block)) return false;
    int leaving = onlyExits(block.successors.get(1)) ? 1 : 0;
    if (!onlyExits(block.successors.get(leaving))) return false;
    Node exit = block.successors.remove(leaving).last();
    Condition stays = leaving == 1 ? branch.condition : branch.condition.negate();
    block.nodes.set(
        block.nodes.size() - 1, graph.guard(branch.inputs[0], stays, branch.inputs[1], exit));
    block.nodes.add(graph.create(Op.GOTO, Kind.VOID));
    return true;
  }

  private static boolean onlyExits(Block block) {
    return block.nodes.size() == 1 && block.last().op == Op.EXIT;
  }

  /** The test of a loop that has not ended yet stays a branch, for {@link CountedLoop} to find. */
  private static boolean mayCountLoop(Block block) {
    if (block.checkpoint == null) return false;
    for (Node operand : block.last().inputs)
      if (operand.kind == Kind.INT && block.phis.contains(operand)) return true;
    return false;
  }

  private static boolean absorbSuccessor(Block block) {
    if (block.last().op != Op.GOTO) return false;
    Block next = block.successors.getFirst();
    if (next.predecessors.size() > 1 || !next.phis.isEmpty() || next.cold != block.cold)
      return false;
    block.nodes.removeLast();
    block.nodes.addAll(next.nodes);
    block.successors.clear();
    for (Block successor : next.successors) {
      block.successors.add(successor);
      successor.predecessors.set(successor.predecessors.indexOf(next), block);
    }
    next.nodes = List.of();
    return true;
  }
}
