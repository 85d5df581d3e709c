package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Appends nodes at a cursor, unless what is known there makes them needless. The cursor is nowhere
 * after a block has ended; nodes added then are dropped, so callers need not check at every step.
 */
final class Builder {
  /** A place to go on from: the end of an open block, and what is known there. */
  record Cursor(Block block, Facts facts, Facts memory) {}

  private static final int MAX_REMEMBERED_LOADS = 48;

  final Graph graph;
  final KnownHeap heap;
  private final List<@Nullable Traits> traits = new ArrayList<>();
  private @Nullable Block block;
  private Facts facts = Facts.NONE;

  /** What loads of mutable memory would give. Stores and calls take from it. */
  private Facts memory = Facts.NONE;

  private int size;

  /** The activation being parsed, which gives safepoints their position and their landing. */
  @Nullable Activation activation;

  /** The join that was opened last. */
  @Nullable Join lastJoin;

  Builder(Graph graph, KnownHeap heap) {
    this.graph = graph;
    this.heap = heap;
    this.block = graph.entry;
  }

  /** The nodes placed so far. */
  int size() {
    return size;
  }

  boolean isReachable() {
    return block != null;
  }

  boolean isCold() {
    return block == null || block.cold;
  }

  boolean isAtStartOf(Block other) {
    return block == other && other.nodes.isEmpty();
  }

  Facts facts() {
    return facts;
  }

  /** Takes the cursor away, leaving its block open. */
  @Nullable Cursor suspend() {
    Cursor cursor = block == null ? null : new Cursor(block, facts, memory);
    block = null;
    return cursor;
  }

  void resume(@Nullable Cursor cursor) {
    block = cursor == null ? null : cursor.block();
    if (cursor == null) return;
    facts = cursor.facts();
    memory = cursor.memory();
  }

  /** Says that the path at the cursor is hardly ever taken. */
  void markCold() {
    if (block == null || block.cold) return;
    if (!block.nodes.isEmpty() || !block.phis.isEmpty() || block == graph.entry) {
      Block next = new Block();
      block.nodes.add(graph.create(Op.GOTO, Kind.VOID));
      block.linkTo(next);
      block = next;
    }
    block.cold = true;
  }

  Node add(Op op, Kind kind, @Nullable Object subject, Node... inputs) {
    Node node = graph.create(op, kind, inputs);
    node.subject = subject;
    return place(node);
  }

  Node place(Node node) {
    if (block == null) return node;
    if (node.op.isSafepoint()) {
      Activation current = Objects.requireNonNull(activation);
      node.position = current.position();
      if (node.op != Op.POLL && node.op != Op.ENTER) node.landing = current.landing();
    }
    if (node.op.effect() == Op.Effect.CALLS || node.op == Op.HOST_CALL || node.op == Op.OR_ELSE)
      memory = Facts.NONE;
    block.nodes.add(node);
    size++;
    return node;
  }

  /** Places a node whose result depends only on its inputs, unless one like it has run. */
  Node placeOnce(Node node) {
    Node earlier = facts.resultOf(node);
    if (earlier != null) return earlier;
    facts = facts.withResult(node, node);
    return place(node);
  }

  /** Records that the operation, which is not itself placed, has in effect been done. */
  void noteResult(Node operation, Node result) {
    facts = facts.withResult(operation, result);
  }

  Node placeLoad(Node load) {
    if (load.immutable) return placeOnce(load);
    Node earlier = memory.resultOf(load);
    if (earlier != null) return earlier;
    rememberLoad(load, load);
    return place(load);
  }

  /**
   * @param load what would read the stored value back
   */
  void placeStore(Node store, Node load, Node value) {
    place(store);
    memory =
        memory.without(
            other ->
                other.op == load.op && other.number == load.number && other.stored == load.stored);
    if (load.immutable && facts.resultOf(load) != null)
      facts = facts.without(other -> other.op == load.op && other.number == load.number);
    if (load.stored != value.kind) return; // A narrow store changes the value.
    if (load.immutable) facts = facts.withResult(load, value);
    else rememberLoad(load, value);
  }

  private void rememberLoad(Node load, Node value) {
    memory = (memory.size() < MAX_REMEMBERED_LOADS ? memory : Facts.NONE).withResult(load, value);
  }

  void end(Op op, @Nullable Object subject, Node... inputs) {
    add(op, Kind.VOID, subject, inputs);
    block = null;
  }

  Node intConstant(int value) {
    return graph.constant(Kind.INT, value);
  }

  Node nullConstant() {
    return graph.constant(Kind.REFERENCE, 0);
  }

  Node hostConstant(Object value) {
    Node node = graph.create(Op.HOST_CONSTANT, Kind.INT);
    node.subject = value;
    return node;
  }

  Node compute(int opcode, Node... operands) {
    Node node = graph.compute(opcode, operands);
    return node.isConstant() || node == operands[0] ? node : place(node);
  }

  /** A host method whose result depends only on its arguments. */
  Node function(HostMethod method, Node... arguments) {
    Node node = graph.create(Op.HOST_FUNCTION, method.result(), arguments);
    node.subject = method;
    return placeOnce(node);
  }

  /** Throws what the fault returns, unless the condition holds. */
  void check(Node left, Condition condition, Node right, HostMethod fault, Node... arguments) {
    Boolean outcome = outcome(left, condition, right);
    if (outcome != null && outcome) return;
    Node[] inputs = new Node[2 + arguments.length];
    inputs[0] = left;
    inputs[1] = right;
    System.arraycopy(arguments, 0, inputs, 2, arguments.length);
    Node node = graph.create(Op.CHECK, Kind.VOID, inputs);
    node.condition = condition;
    node.subject = fault;
    placeOnce(node);
    learn(left, condition, right);
  }

  /**
   * Goes on where the condition holds, and returns the place where it does not. Either may be
   * nowhere.
   */
  @Nullable Cursor branch(Node left, Condition condition, Node right) {
    Boolean outcome = outcome(left, condition, right);
    if (outcome != null || block == null) return outcome != null && outcome ? null : suspend();
    add(Op.BRANCH, Kind.VOID, null, left, right).condition = condition;
    List<Cursor> sides = split(2);
    resume(sides.get(1));
    learn(left, condition.negate(), right);
    Cursor otherwise = suspend();
    resume(sides.get(0));
    learn(left, condition, right);
    return otherwise;
  }

  /** Gives the block, which has just got its last node, so many successors. */
  List<Cursor> split(int count) {
    Block from = Objects.requireNonNull(block);
    List<Cursor> sides = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Block side = new Block();
      side.cold = from.cold;
      from.linkTo(side);
      sides.add(new Cursor(side, facts, memory));
    }
    block = null;
    return sides;
  }

  private @Nullable Boolean outcome(Node left, Condition condition, Node right) {
    if (left.isConstant() && right.isConstant())
      return condition.holds((int) left.number, (int) right.number);
    if (left == right) return condition.holds(0, 0);
    if (left.kind != Kind.REFERENCE) return null;
    Traits a = traits(left);
    Traits b = traits(right);
    if (a.object() != 0 && b.object() != 0) return condition.holds(a.object(), b.object());
    boolean differ = (a.nonNull() && right.isZero()) || (b.nonNull() && left.isZero());
    return differ ? Boolean.valueOf(condition == Condition.NOT_EQUAL) : null;
  }

  private void learn(Node left, Condition condition, Node right) {
    if (left.kind == Kind.REFERENCE && condition == Condition.NOT_EQUAL && right.isZero())
      refine(left, Traits.NON_NULL);
  }

  Traits traits(Node node) {
    return traits(node, facts);
  }

  Traits traitsEverywhere(Node node) {
    return traits(node, Facts.NONE);
  }

  Traits traits(Node node, Facts at) {
    Traits known = at.traitsOf(node);
    if (known == null && node.id < traits.size()) known = traits.get(node.id);
    return known == null ? Traits.UNKNOWN : known;
  }

  /** Records what holds from the cursor on. */
  void refine(Node node, Traits proved) {
    node.wasCast |= proved.type() != null;
    facts = facts.withTraits(node, traits(node).and(proved));
  }

  /** Records what holds of a node wherever it is used. */
  Node describe(Node node, Traits known) {
    while (traits.size() <= node.id) traits.add(null);
    Traits before = traits.get(node.id);
    traits.set(node.id, before == null ? known : before.and(known));
    return node;
  }
}
