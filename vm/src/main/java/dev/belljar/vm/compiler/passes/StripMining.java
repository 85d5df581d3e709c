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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a counted loop in strips of bounded length, and polls only between them. No object moves
 * within a strip, so an array's place is found and checked once for all its elements. What is left
 * is a plain loop, which the host unrolls.
 *
 * <pre>
 * outer: end = min(i + strip, limit); find the arrays
 * inner: while (i &lt; end) body
 *        if (i &lt; limit) { poll; goto outer; }
 * </pre>
 */
final class StripMining {
  private static final HostMethod END_UP = HostMethod.of(LeafCalls.class, "endOfStripUp");
  private static final HostMethod END_DOWN = HostMethod.of(LeafCalls.class, "endOfStripDown");
  private static final HostMethod ARRAY = HostMethod.of(LeafCalls.class, "wholeArray");

  private final Graph graph;
  private final CountedLoop loop;
  private final BasicBlock header;
  private final BasicBlock outer = new BasicBlock();

  private StripMining(Graph graph, CountedLoop loop) {
    this.graph = graph;
    this.loop = loop;
    this.header = loop.loop().header();
  }

  /**
   * Whether the loop can be strip-mined: each iteration is short, and has no safepoint but its
   * poll.
   */
  static boolean suit(CountedLoop loop) {
    BasicBlock header = loop.loop().header();
    for (Node node : header.nodes)
      if (node.op == Op.STORE || node.op == Op.STORE_ELEMENT || node.op == Op.HOST_CALL)
        return false;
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
  static void cut(Graph graph, CountedLoop loop, List<Node> hoisted, Dominators dominators) {
    StripMining strips = new StripMining(graph, loop);
    strips.findArrays(hoisted, dominators);
    strips.wrap();
  }

  private void findArrays(List<Node> hoisted, Dominators dominators) {
    Map<Node, BasicBlock> checks = new LinkedHashMap<>();
    for (Node check : hoisted) checks.put(check, header);
    Map<List<Object>, Node> arrays = new HashMap<>();
    for (BasicBlock block : loop.members()) {
      for (Node node : block.nodes) {
        if (node.op == Op.CHECK) checks.put(node, block);
        boolean accesses = node.op == Op.LOAD_ELEMENT || node.op == Op.STORE_ELEMENT;
        if (!accesses || block == header || !loop.isInvariant(node.inputs[0])) continue;
        // Above its cast the object may be no array, and its length any number.
        if (node.inputs[0].wasCast) continue;
        Node length = checkedLength(node, block, checks, dominators);
        if (length == null) continue;
        Node array = node.inputs[0];
        Node shift = graph.constant(Kind.INT, node.stored.shift());
        node.inputs[0] =
            arrays.computeIfAbsent(
                List.of(array, length, shift.number), _ -> call(ARRAY, array, length, shift));
      }
    }
  }

  /** An invariant length that the access's index is proved to be below, or null. */
  private @Nullable Node checkedLength(
      Node access, BasicBlock block, Map<Node, BasicBlock> checks, Dominators dominators) {
    for (Map.Entry<Node, BasicBlock> each : checks.entrySet()) {
      Node check = each.getKey();
      if (check.isBoundsCheckOf(access)
          && loop.isInvariant(check.inputs[1])
          && dominators.dominates(each.getValue(), block)) return check.inputs[1];
    }
    return null;
  }

  private Node call(HostMethod method, Node... arguments) {
    Node node = graph.create(Op.HOST_FUNCTION, method.result(), arguments);
    node.subject = method;
    outer.nodes.add(node);
    return node;
  }

  private void wrap() {
    BasicBlock preheader = header.predecessors.set(0, outer);
    preheader.successors.clear();
    preheader.linkTo(outer);
    outer.successors.add(header);
    for (Node phi : header.phis) {
      phi.inputs[0] = graph.create(Op.PHI, phi.kind, phi.inputs[0], phi);
      outer.phis.add(phi.inputs[0]);
    }
    Node end =
        call(
            loop.countsUp() ? END_UP : END_DOWN,
            loop.counter().inputs[0],
            loop.step(),
            loop.limit());
    outer.nodes.add(graph.create(Op.GOTO, Kind.VOID));

    int leaving = loop.loop().contains(header.successors.get(0)) ? 1 : 0;
    BasicBlock after = header.successors.remove(leaving);
    BasicBlock between = new BasicBlock();
    BasicBlock again = new BasicBlock();
    header.nodes.set(header.nodes.size() - 1, test(end));
    header.linkTo(between);
    (graph.isSampled ? between : again).nodes.add(takePoll());
    between.nodes.add(test(loop.limit()));
    between.linkTo(again);
    after.predecessors.clear();
    between.linkTo(after);

    again.nodes.add(graph.create(Op.GOTO, Kind.VOID));
    again.linkTo(outer);
    outer.cold = between.cold = again.cold = header.cold;
  }

  private Node test(Node limit) {
    Node branch = graph.create(Op.BRANCH, Kind.VOID, loop.counter(), limit);
    branch.condition =
        loop.stays() != Condition.NOT_EQUAL
            ? loop.stays()
            : loop.countsUp() ? Condition.LESS : Condition.GREATER;
    return branch;
  }

  private Node takePoll() {
    Node poll = null;
    for (BasicBlock block : loop.members()) {
      for (Node node : block.nodes) if (node.op == Op.POLL) poll = node;
      block.nodes.removeIf(node -> node.op == Op.POLL);
    }
    return Objects.requireNonNull(poll);
  }
}
