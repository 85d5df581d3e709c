package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A point where paths meet. Each brings values, which get a phi where they differ. */
final class Join {
  private record Arrival(Builder.Cursor cursor, @Nullable Node[] values) {}

  private final Builder builder;
  private final List<Arrival> arrivals = new ArrayList<>(2);

  /** Where several paths have met. */
  private @Nullable Block meeting;

  // For a loop header, once it has been opened.
  private @Nullable Block header;
  private @Nullable Node[] headerPhis = {};

  Join(Builder builder) {
    this.builder = builder;
  }

  boolean isReached() {
    return !arrivals.isEmpty();
  }

  boolean isOpenLoop() {
    return header != null;
  }

  /** Ends the path at the cursor here. A null value is one that nothing will read. */
  void arrive(@Nullable Node... values) {
    Builder.Cursor cursor = builder.suspend();
    if (cursor == null) return;
    if (header == null) {
      arrivals.add(new Arrival(cursor, values));
      return;
    }
    jump(cursor.block(), header);
    for (int i = 0; i < headerPhis.length; i++) {
      Node phi = headerPhis[i];
      if (phi == null) continue;
      phi.inputs = Arrays.copyOf(phi.inputs, phi.inputs.length + 1);
      phi.inputs[phi.inputs.length - 1] = Objects.requireNonNull(values[i]);
    }
  }

  /** Moves the cursor here, once all forward paths have arrived, and returns the merged values. */
  @Nullable Node[] open() {
    if (arrivals.size() < 2) {
      builder.resume(arrivals.isEmpty() ? null : arrivals.getFirst().cursor());
      return arrivals.isEmpty() ? new Node[0] : arrivals.getFirst().values();
    }
    Block block = new Block();
    meeting = block;
    builder.lastJoin = this;
    block.cold = true;
    Facts facts = arrivals.getFirst().cursor().facts();
    Facts memory = arrivals.getFirst().cursor().memory();
    for (Arrival arrival : arrivals) {
      jump(arrival.cursor().block(), block);
      block.cold &= arrival.cursor().block().cold;
      facts = facts.commonWith(arrival.cursor().facts());
      memory = memory.commonWith(arrival.cursor().memory());
    }
    builder.resume(new Builder.Cursor(block, facts, memory));
    int count = Integer.MAX_VALUE;
    for (Arrival arrival : arrivals) count = Math.min(count, arrival.values().length);
    @Nullable Node[] merged = new Node[count];
    for (int i = 0; i < merged.length; i++) merged[i] = merge(block, i);
    return merged;
  }

  /** {@link #open} for paths that bring one value, or none for {@code void}. */
  Node openWith(Kind kind) {
    @Nullable Node[] values = open();
    Node value = values.length == 0 ? null : values[0];
    return value != null ? value : builder.graph.constant(kind, 0);
  }

  /**
   * Whether the paths have only just met, differ in nothing but this value, and some bring a
   * constant for it.
   */
  boolean canBranchEarlyOn(Node value) {
    if (meeting == null
        || !builder.isAtStartOf(meeting)
        || meeting.phis.size() != 1
        || meeting.phis.getFirst() != value) return false;
    for (Node input : value.inputs) if (input.isConstant()) return true;
    return false;
  }

  /**
   * Undoes the meeting, and makes a {@link Builder#branch} on each path instead. So a test such as
   * {@code hasNext()} leads straight to its consequences, with no {@code boolean} in between.
   * Nothing else may hold the phi.
   */
  Builder.@Nullable Cursor branchEarly(Node phi, Condition condition, Node right) {
    Join holds = new Join(builder);
    Join fails = new Join(builder);
    for (int i = 0; i < arrivals.size(); i++) {
      Builder.Cursor path = arrivals.get(i).cursor();
      path.block().nodes.removeLast();
      path.block().successors.clear();
      builder.resume(path);
      Builder.Cursor otherwise = builder.branch(phi.inputs[i], condition, right);
      holds.arrive();
      builder.resume(otherwise);
      fails.arrive();
    }
    fails.open();
    Builder.Cursor otherwise = builder.suspend();
    holds.open();
    return otherwise;
  }

  private @Nullable Node merge(Block block, int index) {
    Node[] inputs = new Node[arrivals.size()];
    boolean same = true;
    for (int i = 0; i < inputs.length; i++) {
      Node value = arrivals.get(i).values()[index];
      if (value == null || value.kind == Kind.VOID) return null;
      inputs[i] = value;
      same &= Facts.sameValue(value, inputs[0]);
    }
    Node merged = same ? inputs[0] : builder.graph.create(Op.PHI, inputs[0].kind, inputs);
    if (!same) block.phis.add(merged);
    if (merged.isMovable()) {
      Traits common = commonTraits(inputs);
      if (!same) builder.describe(merged, common);
      else if (common.nonNull() && !builder.traits(merged).nonNull())
        builder.refine(merged, Traits.NON_NULL);
    }
    return merged;
  }

  private Traits commonTraits(Node[] inputs) {
    Traits common = null;
    boolean nullable = false;
    for (int i = 0; i < inputs.length; i++) {
      nullable |= inputs[i].isZero();
      if (inputs[i].isZero()) continue;
      Traits each = builder.traits(inputs[i], arrivals.get(i).cursor().facts());
      common = each.or(common == null ? each : common);
    }
    return common == null
        ? Traits.UNKNOWN
        : new Traits(common.nonNull() && !nullable, common.type(), common.exact(), 0, 0);
  }

  /**
   * Goes on from {@link #open} into a loop header, which back edges may still reach afterwards.
   *
   * @param changes whether the value at an index may differ on a back edge
   * @param facts what holds on every iteration, or null for all that holds on entry
   */
  @Nullable Node[] openLoop(
      @Nullable Node[] values,
      IntPredicate changes,
      @Nullable Facts facts,
      @Nullable Node checkpoint) {
    Builder.Cursor entry = Objects.requireNonNull(builder.suspend());
    header = new Block();
    header.checkpoint = checkpoint;
    header.cold = entry.block().cold;
    jump(entry.block(), header);
    headerPhis = new Node[values.length];
    for (int i = 0; i < values.length; i++) {
      Node value = values[i];
      if (value == null || !changes.test(i)) continue;
      Node phi = builder.graph.create(Op.PHI, value.kind, value);
      header.phis.add(phi);
      headerPhis[i] = phi;
      values[i] = phi;
    }
    builder.resume(new Builder.Cursor(header, facts == null ? entry.facts() : facts, Facts.NONE));
    return values;
  }

  private void jump(Block from, Block to) {
    from.nodes.add(builder.graph.create(Op.GOTO, Kind.VOID));
    from.linkTo(to);
  }
}
