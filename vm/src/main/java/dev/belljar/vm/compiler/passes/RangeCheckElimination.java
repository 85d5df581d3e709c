package dev.belljar.vm.compiler.passes;

import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.ISHL;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LAND;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LDIV;
import static org.objectweb.asm.Opcodes.LMUL;
import static org.objectweb.asm.Opcodes.LOR;
import static org.objectweb.asm.Opcodes.LSHL;
import static org.objectweb.asm.Opcodes.LSHR;
import static org.objectweb.asm.Opcodes.LSUB;
import static org.objectweb.asm.Opcodes.LXOR;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Replaces the range checks of a counted loop by one guard in front of it. An index that is linear
 * in the counter is in range throughout if it is in range at both ends.
 *
 * <p>Each requirement is a difference of {@code long}s, which cannot overflow and must not be
 * negative. The guard tests the sign of all differences joined by or.
 */
final class RangeCheckElimination {
  private static final int MAX_DEPTH = 4;

  private final CountedLoop loop;
  private final Preheader preheader;
  private final Node first;
  private final Node last;

  /**
   * The distance from the counter's first value to the furthest that passes the test. It is
   * negative if the body never runs.
   */
  private final Node distance;

  private Node signs;

  private RangeCheckElimination(Graph graph, CountedLoop loop) {
    this.loop = loop;
    this.preheader = new Preheader(graph, loop.loop());
    this.signs = preheader.constant(0);
    int forward = loop.countsUp() ? LADD : LSUB;
    first = wide(loop.counter().inputs[0]);
    Node furthest =
        preheader.compute(
            forward, wide(loop.limit()), preheader.constant(loop.reachesLimit() ? 0 : -1));
    distance =
        loop.countsUp()
            ? preheader.compute(LSUB, furthest, first)
            : preheader.compute(LSUB, first, furthest);
    Node step = wide(loop.step());
    Node stride = step.isConstant() ? preheader.constant(Math.abs(step.number)) : step;
    boolean visitsAll = stride.isConstant() && stride.number == 1;
    last =
        visitsAll || !stride.isConstant()
            ? furthest
            : preheader.compute(
                forward,
                first,
                preheader.compute(LMUL, preheader.compute(LDIV, distance, stride), stride));
    requireOrder(preheader.constant(1), stride);
    // The counter must not wrap around on its way out.
    if (visitsAll && !loop.reachesLimit()) return;
    Node past = preheader.compute(forward, last, stride);
    if (loop.countsUp()) requireOrder(past, preheader.constant(Integer.MAX_VALUE));
    else requireOrder(preheader.constant(Integer.MIN_VALUE), past);
  }

  /**
   * Returns the checks that were removed. The guard also proves that the counter reaches its limit.
   */
  static List<Node> eliminate(Graph graph, CountedLoop loop, Dominators dominators) {
    RangeCheckElimination checks = new RangeCheckElimination(graph, loop);
    List<Node> removed = new ArrayList<>();
    for (BasicBlock block : loop.members()) {
      // The header also runs with the value that ends the loop.
      if (block == loop.loop().header()
          || !checks.preheader.takesChecksOf(block, dominators, loop.inside())) continue;
      for (Node node : block.nodes) if (checks.cover(node)) removed.add(node);
      block.nodes.removeAll(removed);
    }
    checks.guard(graph);
    return removed;
  }

  private boolean cover(Node check) {
    if (check.op != Op.CHECK && check.op != Op.GUARD) return false;
    Node value = check.inputs[0];
    Node bound = check.inputs[1];
    Condition condition = check.condition;
    if (!loop.isInvariant(bound) || loop.isInvariant(value)) return false;
    // Only a test of both sides shows that an expression has not wrapped around.
    if (condition == Condition.BELOW ? !isLinear(value, 0, true) : value != loop.counter())
      return false;
    if (condition == Condition.EQUAL
        || condition == Condition.NOT_EQUAL
        || condition == Condition.NOT_BELOW) return false;
    int gap =
        condition == Condition.GREATER
            ? 1
            : condition == Condition.LESS || condition == Condition.BELOW ? -1 : 0;
    Node extreme = preheader.compute(LADD, wide(bound), preheader.constant(gap));
    boolean rises = rises(value);
    Node low = at(value, loop.countsUp() ? first : last);
    Node high = at(value, loop.countsUp() ? last : first);
    if (condition == Condition.GREATER || condition == Condition.GREATER_OR_EQUAL) {
      requireOrder(extreme, low);
      return true;
    }
    requireOrder(high, extreme);
    if (!rises) requireOrder(low, extreme);
    if (condition == Condition.BELOW) {
      requireOrder(preheader.constant(0), low);
      if (!rises) requireOrder(preheader.constant(0), high);
    }
    return true;
  }

  private boolean isLinear(Node value, int depth, boolean mayMultiply) {
    if (value == loop.counter() || loop.isInvariant(value)) return true;
    if (value.op != Op.COMPUTE || depth == MAX_DEPTH) return false;
    if (value.number == IADD || value.number == ISUB)
      return isLinear(value.inputs[0], depth + 1, mayMultiply && loop.isInvariant(value.inputs[1]))
          && isLinear(value.inputs[1], depth + 1, mayMultiply && loop.isInvariant(value.inputs[0]));
    if (value.number == ISHL)
      return mayMultiply
          && value.inputs[0] == loop.counter()
          && value.inputs[1].isConstant()
          && value.inputs[1].number >>> 4 == 0;
    return value.number == IMUL
        && mayMultiply
        && ((value.inputs[0] == loop.counter() && loop.isInvariant(value.inputs[1]))
            || (value.inputs[1] == loop.counter() && loop.isInvariant(value.inputs[0])));
  }

  /** Whether a linear value is known to grow with the counter. */
  private boolean rises(Node value) {
    if (value == loop.counter() || loop.isInvariant(value)) return true;
    return rises(value.inputs[0])
        && (value.number == IADD
            ? rises(value.inputs[1])
            : value.number == ISUB && loop.isInvariant(value.inputs[1]));
  }

  private Node at(Node value, Node counter) {
    if (value == loop.counter()) return counter;
    if (loop.isInvariant(value)) return wide(value);
    if (value.number == ISHL) return preheader.compute(LSHL, counter, value.inputs[1]);
    int opcode = value.number == IADD ? LADD : value.number == ISUB ? LSUB : LMUL;
    return preheader.compute(opcode, at(value.inputs[0], counter), at(value.inputs[1], counter));
  }

  private Node wide(Node value) {
    return preheader.compute(I2L, value);
  }

  private void requireOrder(Node lesser, Node greater) {
    Node difference = preheader.compute(LSUB, greater, lesser);
    if (difference.isConstant() && difference.number >= 0) return;
    signs = signs.isZero() ? difference : preheader.compute(LOR, signs, difference);
  }

  private void guard(Graph graph) {
    if (!signs.isZero()) {
      Node neverRuns = preheader.compute(LSHR, distance, graph.constant(Kind.INT, Long.SIZE - 1));
      signs =
          preheader.compute(
              LAND, signs, preheader.compute(LXOR, neverRuns, preheader.constant(-1)));
    }
    if (loop.stays() == Condition.NOT_EQUAL) requireOrder(preheader.constant(-1), distance);
    if (!signs.isZero())
      preheader.guard(
          preheader.compute(LCMP, signs, preheader.constant(0)),
          Condition.GREATER_OR_EQUAL,
          graph.constant(Kind.INT, 0));
  }
}
