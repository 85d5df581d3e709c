package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A point where control flow merges. Each path brings values, which get a phi where they differ.
 */
final class Merge {
  private record Arrival(GraphBuilder.Cursor cursor, @Nullable Node[] values) {}

  private final GraphBuilder builder;
  private final List<Arrival> arrivals = new ArrayList<>(2);

  /** The block where the paths met, if there were several. */
  private @Nullable BasicBlock meeting;

  // The header, once this merge has been opened as a loop.
  private @Nullable BasicBlock header;
  private @Nullable Node[] headerPhis = {};

  Merge(GraphBuilder builder) {
    this.builder = builder;
  }

  boolean isReached() {
    return !arrivals.isEmpty();
  }

  BasicBlock loopHeader() {
    return Objects.requireNonNull(header);
  }

  boolean isOpenLoop() {
    return header != null;
  }

  /** Ends the path at the cursor with a jump to this merge. A null value is a dead one. */
  void arrive(@Nullable Node... values) {
    GraphBuilder.Cursor cursor = builder.suspend();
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
    BasicBlock block = new BasicBlock();
    meeting = block;
    builder.lastMerge = this;
    block.cold = true;
    Facts facts = arrivals.getFirst().cursor().facts();
    Facts memory = arrivals.getFirst().cursor().memory();
    for (Arrival arrival : arrivals) {
      jump(arrival.cursor().block(), block);
      block.cold &= arrival.cursor().block().cold;
      facts = facts.commonWith(arrival.cursor().facts());
      memory = memory.intersect(arrival.cursor().memory());
    }
    builder.resume(new GraphBuilder.Cursor(block, facts, memory));
    int count = Integer.MAX_VALUE;
    for (Arrival arrival : arrivals) count = Math.min(count, arrival.values().length);
    @Nullable Node[] merged = new Node[count];
    for (int i = 0; i < merged.length; i++) merged[i] = merge(block, i);
    return merged;
  }

  /** Does {@link #open} for paths that bring one value, or none for {@code void}. */
  Node openWith(Kind kind) {
    @Nullable Node[] values = open();
    Node value = values.length == 0 ? null : values[0];
    return value != null ? value : builder.graph.constant(kind, 0);
  }

  /**
   * Whether the paths have only just merged, differ in nothing but this value, and some bring a
   * constant for it.
   */
  boolean canThreadBranchOn(Node value) {
    if (meeting == null
        || !builder.isAtStartOf(meeting)
        || meeting.phis.size() != 1
        || meeting.phis.getFirst() != value) return false;
    for (Node input : value.inputs) if (input.isConstant()) return true;
    return false;
  }

  /**
   * Jump threading: undoes the merge, and makes a {@link GraphBuilder#branch} on each path instead.
   * So a test such as {@code hasNext()} leads straight to its consequences, with no {@code boolean}
   * in between. Nothing else may use the phi.
   */
  GraphBuilder.@Nullable Cursor threadBranch(Node phi, Condition condition, Node right) {
    Merge holds = new Merge(builder);
    Merge fails = new Merge(builder);
    for (int i = 0; i < arrivals.size(); i++) {
      GraphBuilder.Cursor path = arrivals.get(i).cursor();
      path.block().nodes.removeLast();
      path.block().successors.clear();
      builder.resume(path);
      for (Node price : Objects.requireNonNull(meeting).nodes)
        FuelCounting.spend(builder, price.inputs[0].number, price.inputs[1].number);
      GraphBuilder.Cursor otherwise = builder.branch(phi.inputs[i], condition, right);
      holds.arrive();
      builder.resume(otherwise);
      fails.arrive();
    }
    fails.open();
    GraphBuilder.Cursor otherwise = builder.suspend();
    holds.open();
    return otherwise;
  }

  private @Nullable Node merge(BasicBlock block, int index) {
    Node[] inputs = new Node[arrivals.size()];
    boolean same = true;
    for (int i = 0; i < inputs.length; i++) {
      Node value = arrivals.get(i).values()[index];
      if (value == null || value.kind == Kind.VOID) return null;
      inputs[i] = value;
      same &= Facts.sameValue(value, inputs[0]);
    }
    Node merged = same ? inputs[0] : builder.graph.create(Op.PHI, inputs[0].kind, inputs);
    if (!same) {
      block.phis.add(merged);
      builder.localObjects.note(merged);
    }
    if (merged.isMovable()) {
      ReferenceInfo common = commonInfo(inputs);
      if (!same) builder.describe(merged, common);
      else if (common.nonNull() && !builder.info(merged).nonNull())
        builder.refine(merged, ReferenceInfo.NON_NULL);
    }
    return merged;
  }

  private ReferenceInfo commonInfo(Node[] inputs) {
    ReferenceInfo common = null;
    boolean nullable = false;
    for (int i = 0; i < inputs.length; i++) {
      nullable |= inputs[i].isZero();
      if (inputs[i].isZero()) continue;
      ReferenceInfo each = builder.info(inputs[i], arrivals.get(i).cursor().facts());
      common = each.or(common == null ? each : common);
    }
    return common == null
        ? ReferenceInfo.UNKNOWN
        : new ReferenceInfo(common.nonNull() && !nullable, common.type(), common.exact(), 0, 0);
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
      @Nullable Node entryState) {
    GraphBuilder.Cursor entry = Objects.requireNonNull(builder.suspend());
    builder.localObjects.forgetAll();
    header = new BasicBlock();
    header.entryState = entryState;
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
    builder.resume(
        new GraphBuilder.Cursor(header, facts == null ? entry.facts() : facts, Facts.NONE));
    return values;
  }

  private void jump(BasicBlock from, BasicBlock to) {
    from.nodes.add(builder.graph.create(Op.GOTO, Kind.VOID));
    from.linkTo(to);
  }
}
