package dev.belljar.vm.compiler.passes;

import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ISUB;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose header tests a counter against an invariant limit, like {@code for (; i < n; i +=
 * step)}.
 *
 * @param stays the condition, with the counter on the left, under which the body runs
 * @param step what each iteration adds to the counter. It is a constant if the loop counts down
 * @param inside the ids of the values that the loop defines
 */
record CountedLoop(
    Loop loop,
    List<BasicBlock> members,
    BitSet inside,
    Node counter,
    Condition stays,
    Node limit,
    Node step) {

  static @Nullable CountedLoop recognize(Graph graph, Loop loop) {
    BasicBlock header = loop.header();
    Node test = header.last();
    if (!loop.hasOneEntry() || test.op != Op.BRANCH) return null;
    boolean firstStays = loop.contains(header.successors.get(0));
    if (firstStays == loop.contains(header.successors.get(1))) return null;
    boolean mirrored = !header.phis.contains(test.inputs[0]);
    Node counter = test.inputs[mirrored ? 1 : 0];
    Node limit = test.inputs[mirrored ? 0 : 1];
    if (counter.kind != Kind.INT || !header.phis.contains(counter)) return null;
    Condition stays = firstStays ? test.condition : test.condition.negate();
    List<BasicBlock> members = loop.members(graph);
    BitSet inside = Loop.valuesOf(members);
    Node step = stepOf(graph, counter);
    if (step == null || inside.get(step.id) || inside.get(limit.id)) return null;
    CountedLoop counted =
        new CountedLoop(
            loop, members, inside, counter, mirrored ? stays.mirror() : stays, limit, step);
    return counted.headsForLimit() ? counted : null;
  }

  private static @Nullable Node stepOf(Graph graph, Node counter) {
    Node next = counter.inputs[1];
    for (int i = 2; i < counter.inputs.length; i++) if (counter.inputs[i] != next) return null;
    if (next.op != Op.COMPUTE || next.inputs[0] != counter) return null;
    if (next.number == IADD) return next.inputs[1];
    return next.number == ISUB && next.inputs[1].isConstant()
        ? graph.constant(Kind.INT, -(int) next.inputs[1].number)
        : null;
  }

  private boolean headsForLimit() {
    return switch (stays) {
      case LESS, LESS_OR_EQUAL -> !step.isConstant() || step.number > 0;
      case GREATER, GREATER_OR_EQUAL -> step.isConstant() && step.number < 0;
      case NOT_EQUAL -> step.isConstant() && Math.abs(step.number) == 1;
      default -> false;
    };
  }

  /** The trip count that the profile suggests. */
  long usualIterations() {
    return Objects.requireNonNull(loop.header().entryState).number;
  }

  boolean countsUp() {
    return !step.isConstant() || step.number > 0;
  }

  boolean reachesLimit() {
    return stays == Condition.LESS_OR_EQUAL || stays == Condition.GREATER_OR_EQUAL;
  }

  boolean isInvariant(Node value) {
    return !inside.get(value.id);
  }
}
