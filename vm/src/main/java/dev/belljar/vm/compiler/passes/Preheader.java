package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.BitSet;
import java.util.Objects;

/** A loop's preheader: the block in front of the loop, at whose end hoisted work goes. */
final class Preheader extends Appender {
  private static final int MAX_DEPTH = 4;

  private final Loop loop;

  Preheader(Graph graph, Loop loop) {
    super(graph, loop.header().predecessors.getFirst());
    this.loop = loop;
  }

  boolean takesGuards() {
    return loop.header().entryState != null;
  }

  /** Whether no guard in front of this method's loops has failed so far. */
  boolean takesBoldGuards() {
    Node state = loop.header().entryState;
    return state != null && state.subject(DeoptPoint.class).state().code().profile.mayHoistBoldly();
  }

  /**
   * Whether the checks of a block in the loop may become guards here. The block must run in every
   * iteration, or only data must decide whether it does. A test of the counter or of an invariant
   * is probably there to keep those very checks from failing.
   *
   * @param inside the ids of the values that the loop defines
   */
  boolean takesChecksOf(BasicBlock member, Dominators dominators, BitSet inside) {
    if (!takesGuards()) return false;
    if (loop.alwaysPasses(member, dominators)) return true;
    BasicBlock parent = dominators.parentOf(member);
    if (member.cold || parent == null || !takesBoldGuards()) return false;
    boolean decidedByData = parent.last().op == Op.GOTO;
    for (Node operand : parent.last().inputs) decidedByData |= comesFromMemory(operand, inside, 0);
    for (Node operand : parent.last().inputs)
      decidedByData &= !loop.header().phis.contains(operand);
    return decidedByData && takesChecksOf(parent, dominators, inside);
  }

  private static boolean comesFromMemory(Node value, BitSet inside, int depth) {
    if (!inside.get(value.id) || value.isHeaderLoad || depth == MAX_DEPTH) return false;
    if (value.op != Op.COMPUTE) return value.op == Op.LOAD_ELEMENT;
    for (Node input : value.inputs) if (comesFromMemory(input, inside, depth + 1)) return true;
    return false;
  }

  void guard(Node left, Condition condition, Node right, DeoptPoint.Reason reason) {
    Node guard =
        graph.guard(left, condition, right, Objects.requireNonNull(loop.header().entryState));
    guard.subject = new DeoptPoint(guard.subject(DeoptPoint.class).state(), reason);
    add(guard);
  }

  /** Deoptimises in front of the loop unless the condition holds. */
  void guard(Node left, Condition condition, Node right) {
    add(graph.guard(left, condition, right, Objects.requireNonNull(loop.header().entryState)));
  }
}
