package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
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
 * Appends nodes to the graph at a cursor, unless what is known there makes them redundant. After a
 * block has ended the cursor is nowhere. Nodes that are added then are dropped, so callers need not
 * check at every step.
 */
final class GraphBuilder {
  /** A place to go on from: the end of an open block, and what is known there. */
  record Cursor(BasicBlock block, Facts facts, Facts memory) {}

  private static final int MAX_REMEMBERED_LOADS = 48;

  final Graph graph;
  final KnownHeap heap;
  private final List<@Nullable ReferenceInfo> info = new ArrayList<>();
  private @Nullable BasicBlock block;
  private Facts facts = Facts.NONE;

  /** What loads of mutable memory would give at the cursor. Stores and calls remove entries. */
  private Facts memory = Facts.NONE;

  final LocalObjects localObjects = new LocalObjects();

  private int size;

  /** The activation being parsed, which gives safepoints their position and their landing pad. */
  @Nullable Activation activation;

  /** Null unless the isolate is debugged. */
  @Nullable DebugGuards debug;

  /** The merge that was opened last. */
  @Nullable Merge lastMerge;

  GraphBuilder(Graph graph, KnownHeap heap) {
    this.graph = graph;
    this.heap = heap;
    this.block = graph.entry;
  }

  /** The number of nodes placed so far, apart from the graph's counting nodes. */
  int size() {
    return size - graph.countingNodes;
  }

  boolean isReachable() {
    return block != null;
  }

  boolean isCold() {
    return block == null || block.cold;
  }

  /** Whether the cursor is in the block, which has done nothing yet but spend fuel. */
  boolean isAtStartOf(BasicBlock other) {
    if (block != other) return false;
    for (Node node : other.nodes) if (node.op != Op.SPEND) return false;
    return true;
  }

  Facts facts() {
    return facts;
  }

  /** Takes the cursor away and returns it. Its block stays open. */
  @Nullable Cursor suspend() {
    noteHandlers();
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
    setCold(true);
  }

  void markWarm() {
    setCold(false);
  }

  private void setCold(boolean cold) {
    if (block == null || block.cold == cold) return;
    if (!block.nodes.isEmpty() || !block.phis.isEmpty() || block == graph.entry) {
      noteHandlers();
      BasicBlock next = new BasicBlock();
      block.nodes.add(graph.create(Op.GOTO, Kind.VOID));
      block.linkTo(next);
      block = next;
    }
    block.cold = cold;
  }

  Node add(Op op, Kind kind, @Nullable Object subject, Node... inputs) {
    Node node = graph.create(op, kind, inputs);
    node.subject = subject;
    return place(node);
  }

  private void noteHandlers() {
    if (block != null && activation != null) block.touchesTry |= activation.isInTry();
  }

  Node place(Node node) {
    if (block == null) return node;
    if (debug != null && debug.replace(node) instanceof Node other) return other;
    if (block == null) return node;
    noteHandlers();
    if (node.op.isSafepoint()) {
      Activation current = Objects.requireNonNull(activation);
      node.position = current.position();
      if (node.op != Op.POLL && node.op != Op.ENTER) node.landingPad = current.landingPad();
    }
    localObjects.note(node);
    if (node.writesMemory())
      memory = memory.without(load -> node.mayOverwrite(load) && localObjects.mayReach(node, load));
    block.nodes.add(node);
    size++;
    if (debug != null) debug.after(node);
    return node;
  }

  /** Places a node whose result depends only on its inputs, unless one like it has run. */
  Node placeOnce(Node node) {
    if (block == null) return node;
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
    return load.immutable ? placeOnce(load) : placeReloadable(load);
  }

  /**
   * Reuses a load only up to the next call. Loading a constant again is cheaper than spilling it.
   */
  Node placeReloadable(Node load) {
    Node earlier = memory.resultOf(load);
    if (earlier != null) return earlier;
    rememberLoad(load, load);
    return place(load);
  }

  /**
   * Places a store, and remembers its value.
   *
   * @param load a load that would read the stored value back
   */
  void placeStore(Node store, Node load, Node value) {
    place(store);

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
    return node.isConstant() || node == operands[0] ? node : placeOnce(node);
  }

  /** Calls a host method whose result depends only on its arguments. */
  Node function(HostMethod method, Node... arguments) {
    return placeOnce(graph.function(method, arguments));
  }

  /** Unless the condition holds, throws the exception that the {@code fault} method returns. */
  void check(Node left, Condition condition, Node right, HostMethod fault, Node... arguments) {
    Boolean outcome = outcome(left, condition, right);
    if (outcome != null && outcome) return;
    // The exception's constructor may be suspended, and a failing check records no frame.
    if (debug != null) {
      debug.check(left, condition, right);
      return;
    }
    if (block != null
        && Objects.requireNonNull(activation)
            .parser
            .implicitExceptions
            .tryBranch(left, condition, right, fault, arguments)) return;
    Node[] inputs = new Node[2 + arguments.length];
    inputs[0] = left;
    inputs[1] = right;
    System.arraycopy(arguments, 0, inputs, 2, arguments.length);
    Node node = graph.create(Op.CHECK, Kind.VOID, inputs);
    node.condition = condition;
    node.subject = fault;
    place(node);
    learn(left, condition, right);
  }

  /**
   * Moves the cursor to where the condition holds, and returns the cursor for where it does not. If
   * the outcome is known, one of them is nowhere.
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

  /** Goes on where the condition holds. The action ends the other path, by deoptimising. */
  void guard(Node left, Condition condition, Node right, Runnable deopt) {
    Cursor otherwise = branch(left, condition, right);
    Cursor holds = suspend();
    resume(otherwise);
    deopt.run();
    resume(holds);
  }

  /** Gives the current block, which has just got its last node, so many successors. */
  List<Cursor> split(int count) {
    BasicBlock from = Objects.requireNonNull(block);
    List<Cursor> sides = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      BasicBlock side = new BasicBlock();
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
    if (left.kind != Kind.REFERENCE) return facts.outcomeOf(left, condition, right);
    ReferenceInfo a = info(left);
    ReferenceInfo b = info(right);
    if (a.object() != 0 && b.object() != 0) return condition.holds(a.object(), b.object());
    boolean differ = (a.nonNull() && right.isZero()) || (b.nonNull() && left.isZero());
    return differ ? Boolean.valueOf(condition == Condition.NOT_EQUAL) : null;
  }

  private void learn(Node left, Condition condition, Node right) {
    if (left.kind == Kind.REFERENCE && condition == Condition.NOT_EQUAL && right.isZero())
      refine(left, ReferenceInfo.NON_NULL);
    if (left.kind != Kind.REFERENCE && block != null)
      facts = facts.withRelation(left, condition, right);
  }

  ReferenceInfo info(Node node) {
    return info(node, facts);
  }

  ReferenceInfo infoEverywhere(Node node) {
    return info(node, Facts.NONE);
  }

  ReferenceInfo info(Node node, Facts at) {
    ReferenceInfo known = at.infoOf(node);
    if (known == null && node.id < info.size()) known = info.get(node.id);
    return known == null ? ReferenceInfo.UNKNOWN : known;
  }

  /** Records what is known of a reference from the cursor on. */
  void refine(Node node, ReferenceInfo proved) {
    node.wasCast |= proved.type() != null;
    facts = facts.withInfo(node, info(node).and(proved));
  }

  /** Records what is known of a reference wherever it is used. */
  Node describe(Node node, ReferenceInfo known) {
    while (info.size() <= node.id) info.add(null);
    ReferenceInfo before = info.get(node.id);
    info.set(node.id, before == null ? known : before.and(known));
    return node;
  }
}
