package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.List;

/**
 * Turns each branch to a deoptimisation into one guard node, and joins the blocks that this leaves
 * in a row.
 */
public final class GuardFormation {
  private GuardFormation() {}

  public static void run(Graph graph) {
    for (BasicBlock block : graph.blocks()) {
      boolean changed = !block.nodes.isEmpty();
      while (changed) changed = formGuard(graph, block) || absorbSuccessor(block);
    }
    graph.orderBlocks();
  }

  private static boolean formGuard(Graph graph, BasicBlock block) {
    Node branch = block.last();
    if (branch.op != Op.BRANCH || mayCountLoop(block)) return false;
    int leaving = onlyDeoptimizes(block.successors.get(1)) ? 1 : 0;
    if (!onlyDeoptimizes(block.successors.get(leaving))) return false;
    Node deopt = block.successors.remove(leaving).last();
    Condition stays = leaving == 1 ? branch.condition : branch.condition.negate();
    block.nodes.set(
        block.nodes.size() - 1, graph.guard(branch.inputs[0], stays, branch.inputs[1], deopt));
    block.nodes.add(graph.create(Op.GOTO, Kind.VOID));
    return true;
  }

  private static boolean onlyDeoptimizes(BasicBlock block) {
    return block.nodes.size() == 1 && block.last().op == Op.DEOPTIMIZE;
  }

  /**
   * Whether this may be the test of a counted loop that has never ended. {@link CountedLoop} needs
   * that as a branch.
   */
  private static boolean mayCountLoop(BasicBlock block) {
    if (block.entryState == null) return false;
    for (Node operand : block.last().inputs)
      if (operand.kind == Kind.INT && block.phis.contains(operand)) return true;
    return false;
  }

  private static boolean absorbSuccessor(BasicBlock block) {
    if (block.last().op != Op.GOTO) return false;
    BasicBlock next = block.successors.getFirst();
    if (next.predecessors.size() > 1 || !next.phis.isEmpty() || next.cold != block.cold)
      return false;
    block.nodes.removeLast();
    block.nodes.addAll(next.nodes);
    block.successors.clear();
    for (BasicBlock successor : next.successors) {
      block.successors.add(successor);
      successor.predecessors.set(successor.predecessors.indexOf(next), block);
    }
    next.nodes = List.of();
    return true;
  }
}
