package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Dominators;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.LeafCalls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Runs a counted loop in strips of bounded length, and polls only between them. No object moves
 * within a strip, so each array's place is found and checked once for all its elements.
 *
 * <pre>
 * outer: poll;  n = min(iterations left, 1024);  p = the pointer to a[i]
 * inner: for (j = 0; j &lt; n; j++, i += step) body, with p[j] for a[i]
 *        if (i &lt; limit) goto outer;
 * </pre>
 *
 * The host can see that {@code j} is small. So it folds the index into its addressing modes,
 * unrolls the inner loop and, where nothing may alias, vectorises it.
 */
final class StripMining {
  private static final HostMethod WHOLE_ARRAY = HostMethod.of(LeafCalls.class, "wholeArray");
  private static final HostMethod MIN = new HostMethod("java/lang/Math", "min", "(JJ)J", false);
  private static final HostMethod MAX = new HostMethod("java/lang/Math", "max", "(JJ)J", false);

  /** An access that walks through its array, and has no range check left. */
  record Stream(Node access, Node array, AffineIndex index) {
    boolean stores() {
      return access.op == Op.STORE_ELEMENT;
    }
  }

  private final Graph graph;
  private final CountedLoop loop;
  private final BasicBlock header;
  private final Appender outer;
  private final Appender inner;
  private final Appender between;
  private final Node length;

  /** The iteration within the strip, as a {@code long}. */
  private final Node position;

  private final Map<List<Object>, Node> pointers = new HashMap<>();
  private final Set<Node> storedArrays = new HashSet<>();
  private final List<Stream> streams = new ArrayList<>();

  /**
   * Whether the loop can be strip-mined: each iteration is short, and has no safepoint but its
   * poll.
   */
  static boolean suits(CountedLoop loop) {
    BasicBlock header = loop.loop().header();
    // The header runs once more for each strip.
    for (Node node : header.nodes) if (node.writesMemory()) return false;
    if (!StripFuel.suits(loop))
      for (Node node : header.nodes) if (node.countsFuel() || node.touchesCount) return false;
    for (BasicBlock block : loop.members()) {
      for (Node node : block.nodes) {
        boolean ownPoll =
            node.op == Op.POLL
                && block.successors.contains(header)
                && node == block.nodes.get(block.nodes.size() - 2);
        if (node.mayTakeLong
            || (node.op.isSafepoint() && node.op != Op.CHECK && !ownPoll)
            || node.op == Op.CAUGHT) return false;
      }
    }
    return true;
  }

  /**
   * Strip-mines a loop.
   *
   * @param hoisted the removed range checks, which hold throughout the body
   */
  static void run(Graph graph, CountedLoop loop, List<Node> hoisted, Dominators dominators) {
    Preheader preheader = new Preheader(graph, loop.loop());
    Node first = loop.counter().inputs[0];
    boolean paysByStrip = StripFuel.suits(loop);
    StripMining strips = new StripMining(graph, loop);
    strips.lowerAccesses(hoisted, dominators);
    if (paysByStrip) StripFuel.hoistTest(loop, strips.outer, strips.length);
    Vectorization.tryStaging(loop, strips.streams, preheader, first, strips.between, strips.length);
    strips.pollBetweenStrips();
  }

  private StripMining(Graph graph, CountedLoop loop) {
    this.graph = graph;
    this.loop = loop;
    this.header = loop.loop().header();
    this.outer = new Appender(graph, newBlock(graph.create(Op.GOTO, Kind.VOID)));
    Condition stays =
        loop.stays() != Condition.NOT_EQUAL
            ? loop.stays()
            : loop.countsUp() ? Condition.LESS : Condition.GREATER;
    this.between = new Appender(graph, newBlock(branch(loop.counter(), stays, loop.limit())));
    wrapInOuterLoop();
    if (graph.isDebugged) testEpochBetweenStrips();
    // What the header computes, the host would carry around the loop in phis.
    this.inner = new Appender(graph, header.successors.getFirst(), 0);
    this.length = stripLength();
    this.position = inner.compute(Opcodes.I2L, countIterations());
  }

  private BasicBlock newBlock(Node end) {
    BasicBlock block = new BasicBlock();
    block.cold = header.cold;
    block.nodes.add(end);
    return block;
  }

  private Node branch(Node left, Condition condition, Node right) {
    Node branch = graph.create(Op.BRANCH, Kind.VOID, left, right);
    branch.condition = condition;
    return branch;
  }

  /** Afterwards the header's first successor is the body. */
  private void wrapInOuterLoop() {
    BasicBlock preheader = header.predecessors.set(0, outer.block);
    preheader.successors.clear();
    preheader.linkTo(outer.block);
    outer.block.successors.add(header);
    for (Node phi : header.phis) {
      phi.inputs[0] = graph.create(Op.PHI, phi.kind, phi.inputs[0], phi);
      outer.block.phis.add(phi.inputs[0]);
    }
    BasicBlock after =
        header.successors.remove(loop.loop().contains(header.successors.get(0)) ? 1 : 0);
    BasicBlock again = newBlock(graph.create(Op.GOTO, Kind.VOID));
    header.linkTo(between.block);
    between.block.linkTo(again);
    after.predecessors.clear();
    between.block.linkTo(after);
    again.linkTo(outer.block);
    StripFuel.refundHeader(header, new Appender(graph, again));
  }

  /** A debugged loop starts with a test of the thread's epoch, which belongs behind the poll. */
  private void testEpochBetweenStrips() {
    Node guard = header.nodes.stream().filter(Node::isDebugGuard).findFirst().orElse(null);
    if (guard == null || guard.inputs[0].op != Op.HOST_FUNCTION) return;
    for (int i = guard.operands(); i < guard.inputs.length; i++)
      if (header.nodes.contains(guard.inputs[i])) return;
    for (int i = guard.operands(); i < guard.inputs.length; i++)
      if (header.phis.contains(guard.inputs[i])) guard.inputs[i] = guard.inputs[i].inputs[0];
    for (Node each : List.of(guard.inputs[0], guard)) {
      header.nodes.remove(each);
      outer.add(each);
    }
  }

  private Node stripLength() {
    Node from = outer.compute(Opcodes.I2L, loop.counter().inputs[0]);
    Node to = outer.compute(Opcodes.I2L, loop.limit());
    Node distance =
        loop.countsUp()
            ? outer.compute(Opcodes.LSUB, to, from)
            : outer.compute(Opcodes.LSUB, from, to);
    // A variable step is known to be positive only if the body runs.
    Node stride =
        loop.step().isConstant()
            ? outer.constant(Math.abs(loop.step().number))
            : outer.call(MAX, outer.compute(Opcodes.I2L, loop.step()), outer.constant(1));
    Node rounding =
        outer.compute(Opcodes.LSUB, stride, outer.constant(loop.reachesLimit() ? 0 : 1));
    Node left =
        outer.compute(Opcodes.LDIV, outer.compute(Opcodes.LADD, distance, rounding), stride);
    return outer.call(
        MIN, outer.call(MAX, left, outer.constant(0)), outer.constant(LeafCalls.STRIP));
  }

  /** Makes {@code j}, and lets it end the inner loop. */
  private Node countIterations() {
    Node count = graph.create(Op.PHI, Kind.INT, new Node[header.predecessors.size()]);
    header.phis.add(count);
    Arrays.fill(count.inputs, inner.compute(Opcodes.IADD, count, graph.constant(Kind.INT, 1)));
    count.inputs[0] = graph.constant(Kind.INT, 0);
    // The mask changes nothing, but tells the host the range.
    Node end =
        outer.compute(
            Opcodes.IAND,
            outer.compute(Opcodes.L2I, length),
            graph.constant(Kind.INT, 2 * LeafCalls.STRIP - 1));
    header.nodes.set(header.nodes.size() - 1, branch(count, Condition.LESS, end));
    return count;
  }

  private void lowerAccesses(List<Node> hoisted, Dominators dominators) {
    Map<Node, BasicBlock> checks = new LinkedHashMap<>();
    for (Node check : hoisted) checks.put(check, header);
    for (BasicBlock block : loop.members())
      for (Node node : block.nodes)
        if (node.op == Op.STORE_ELEMENT) storedArrays.add(node.inputs[0]);
    for (BasicBlock block : loop.members()) {
      if (block == header) continue;
      for (Node node : List.copyOf(block.nodes)) {
        if (node.op == Op.CHECK || node.op == Op.GUARD) checks.put(node, block);
        if ((node.op != Op.LOAD_ELEMENT && node.op != Op.STORE_ELEMENT)
            || !loop.isInvariant(node.inputs[0])) continue;
        Node check = rangeCheckOf(node, block, checks, dominators);
        if (check != null) lower(node, check.inputs[1], hoisted.contains(check));
      }
    }
  }

  /** A check, against an invariant length, that the access's index is sure to have passed. */
  private @Nullable Node rangeCheckOf(
      Node access, BasicBlock block, Map<Node, BasicBlock> checks, Dominators dominators) {
    for (Map.Entry<Node, BasicBlock> each : checks.entrySet()) {
      Node check = each.getKey();
      if (check.isBoundsCheckOf(access)
          && loop.isInvariant(check.inputs[1])
          && dominators.dominates(each.getValue(), block)) return check;
    }
    return null;
  }

  private void lower(Node access, Node arrayLength, boolean staysInRange) {
    Node array = access.inputs[0];
    Node start = pointerTo(array, arrayLength, access);
    if (start == null) return;
    access.inputs[0] = start;
    AffineIndex index =
        staysInRange && loop.step().isConstant() ? AffineIndex.of(access.inputs[1], loop) : null;
    if (index == null) return;
    Node shift = graph.constant(Kind.INT, access.stored.shift());
    List<Object> key = List.of(start, index.terms(), shift.number);
    if (!pointers.containsKey(key)) {
      Node offset =
          outer.compute(
              Opcodes.LSHL, index.variablePart(loop, loop.counter().inputs[0], outer), shift);
      remember(key, outer.compute(Opcodes.LADD, start, offset));
    }
    access.inputs[0] = Objects.requireNonNull(pointers.get(key));
    access.inputs[1] = inner.compute(Opcodes.LMUL, position, inner.constant(index.stride(loop)));
    access.number = index.constant();
    streams.add(new Stream(access, array, index));
  }

  /**
   * A pointer to which the offset of any element below the length may be added unmasked, or null.
   */
  private @Nullable Node pointerTo(Node array, Node arrayLength, Node access) {
    List<Object> key = List.of(array, arrayLength.id, access.stored.shift());
    if (pointers.containsKey(key)) return pointers.get(key);
    if (graph.target.hasReadGuard() && !storedArrays.contains(array))
      return remember(key, outer.add(graph.create(Op.POINTER, Kind.LONG, array)));
    // Above its cast the object may be no array, and its length any number.
    if (array.wasCast && isCastInLoop(array)) return null;
    return remember(
        key,
        outer.call(
            WHOLE_ARRAY, array, arrayLength, graph.constant(Kind.INT, access.stored.shift())));
  }

  private Node remember(List<Object> key, Node pointer) {
    pointer.pointsIntoArray = true;
    pointers.put(key, pointer);
    return pointer;
  }

  private boolean isCastInLoop(Node array) {
    for (BasicBlock block : loop.members())
      for (Node node : block.nodes)
        for (int i = 0; i < node.operands(); i++)
          if (node.inputs[i].isClassIdOf(array)) return true;
    return false;
  }

  private void pollBetweenStrips() {
    Node poll = null;
    for (BasicBlock block : loop.members()) {
      for (Iterator<Node> nodes = block.nodes.iterator(); nodes.hasNext(); ) {
        Node node = nodes.next();
        if (node.op != Op.POLL) continue;
        poll = node;
        nodes.remove();
      }
    }
    // The host vectorises the inner loop only if the outer one starts with some branch, as a poll
    // is.
    outer.block.nodes.addFirst(Objects.requireNonNull(poll));
    if (graph.isSampled) between.add(graph.create(Op.POLL, Kind.VOID)).position = poll.position;
  }
}
