package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Spills references to the frame, where the collector can find them, as seldom as possible.
 *
 * <p>A live reference is in its host local, in its frame slot, or in both. A call needs it in the
 * frame, and leaves the local stale. A use needs it in the local. SSA values never change, so each
 * is spilled once however many calls it lives through. Slow paths save and restore for themselves.
 */
public final class Spills {
  /**
   * The references at one safepoint.
   *
   * @param live those that the collector must update
   * @param unsaved those that a slow path must spill before it enters the VM
   * @param cached those that it must reload afterwards
   */
  public record AtSafepoint(List<Node> live, List<Node> unsaved, List<Node> cached) {}

  private record State(BitSet inLocal, BitSet inFrame) {
    State copy() {
      return new State((BitSet) inLocal.clone(), (BitSet) inFrame.clone());
    }
  }

  private final Graph graph;
  private final Liveness liveness;
  private final BitSet references = new BitSet();
  private final Map<BasicBlock, Loop> loops = new HashMap<>();
  private final @Nullable State[] atStart;
  private final @Nullable State[] atEnd;
  private final Map<Node, AtSafepoint> safepoints = new HashMap<>();

  private final Map<Node, BitSet> inFrameAtDeopts = new HashMap<>();

  /** Adds the {@code SPILL} and {@code RELOAD} nodes. */
  public Spills(Graph graph, Liveness liveness) {
    this.graph = graph;
    this.liveness = liveness;
    this.atStart = new State[graph.blocks().size()];
    this.atEnd = new State[atStart.length];
    for (int id = 0; id < graph.idLimit(); id++) references.set(id, graph.node(id).isMovable());
    for (Loop loop : Loop.findAll(graph)) loops.put(loop.header(), loop);
    for (BasicBlock block : graph.blocks()) place(block);
    for (BasicBlock block : graph.blocks())
      if (block.last().op == Op.GOTO) reconcile(block, block.successors.getFirst());
  }

  public AtSafepoint at(Node safepoint) {
    return Objects.requireNonNull(safepoints.get(safepoint));
  }

  /** Whether a deoptimisation finds the reference in the frame, rather than in its local. */
  public boolean isInFrame(Node value, Node deopt) {
    return Objects.requireNonNull(inFrameAtDeopts.get(deopt)).get(value.id);
  }

  private void place(BasicBlock block) {
    State state = stateOnEntry(block);
    atStart[block.index] = state.copy();
    for (Node phi : block.phis) define(phi, state);
    Deque<BitSet> liveAcross = new ArrayDeque<>();
    liveness.walkBackwards(
        block,
        (node, live) -> {
          if (node.op == Op.CHECK)
            liveAcross.push(
                node.landingPad == null
                    ? new BitSet()
                    : referencesIn(liveness.atStart(node.landingPad)));
          else if (node.op.isSafepoint()) liveAcross.push(referencesIn(live));
        });
    List<Node> nodes = new ArrayList<>(block.nodes.size() + 4);
    for (Node node : block.nodes) {
      for (int i = 0; i < node.operands(); i++) needInLocal(node.inputs[i], state, nodes);
      if (node.op == Op.GUARD || node.op == Op.DEOPTIMIZE)
        inFrameAtDeopts.put(node, (BitSet) state.inFrame.clone());
      if (node.op.isSafepoint()) placeSafepoint(node, liveAcross.pop(), state, nodes);
      nodes.add(node);
      define(node, state);
    }
    block.nodes = nodes;
    atEnd[block.index] = state;
  }

  private void placeSafepoint(Node node, BitSet live, State state, List<Node> nodes) {
    List<Node> values = nodesOf(live);
    List<Node> unsaved = new ArrayList<>(0);
    List<Node> cached = new ArrayList<>(0);
    for (Node value : values) {
      if (node.op.effect() == Op.Effect.CALLS) needInFrame(value, state, nodes);
      if (!state.inFrame.get(value.id)) unsaved.add(value);
      if (state.inLocal.get(value.id)) cached.add(value);
    }
    if (node.op.effect() == Op.Effect.CALLS) state.inLocal.clear();
    safepoints.put(node, new AtSafepoint(values, unsaved, cached));
  }

  private State stateOnEntry(BasicBlock block) {
    BitSet live = referencesIn(liveness.atStart(block));
    State state = new State((BitSet) live.clone(), (BitSet) live.clone());
    if (block.predecessors.isEmpty()) state.inLocal.clear();
    // Paths that are cold, or not seen yet, adapt to the others.
    boolean anyWarm = false;
    for (BasicBlock source : block.predecessors)
      anyWarm |= !source.cold && atEnd[source.index] != null;
    for (BasicBlock source : block.predecessors) {
      State arriving = atEnd[source.index];
      if (arriving == null || (source.cold && anyWarm)) continue;
      state.inLocal.and(arriving.inLocal);
      state.inFrame.and(arriving.inFrame);
    }
    Loop loop = loops.get(block);
    if (loop != null) chooseForLoop(loop, live, state);
    live.andNot(state.inLocal);
    state.inFrame.or(live);
    return state;
  }

  /**
   * A reference that lives through a loop is spilled before it. It stays in a local too if the loop
   * uses it and makes no calls.
   */
  private void chooseForLoop(Loop loop, BitSet live, State state) {
    state.inFrame.or(live);
    state.inLocal.clear();
    for (BasicBlock block : loop.members(graph)) {
      for (Node node : block.nodes) {
        if (node.op.effect() == Op.Effect.CALLS && !block.cold) {
          state.inLocal.clear();
          return;
        }
        for (int i = 0; i < node.operands(); i++)
          if (!block.cold && live.get(node.inputs[i].id)) state.inLocal.set(node.inputs[i].id);
      }
    }
  }

  private void reconcile(BasicBlock from, BasicBlock to) {
    State state = Objects.requireNonNull(atEnd[from.index]);
    State wanted = Objects.requireNonNull(atStart[to.index]);
    Node jump = from.nodes.removeLast();
    for (Node value : nodesOf(wanted.inFrame)) needInFrame(value, state, from.nodes);
    for (Node value : nodesOf(wanted.inLocal)) needInLocal(value, state, from.nodes);
    for (Node phi : to.phis)
      needInLocal(phi.inputs[to.predecessors.indexOf(from)], state, from.nodes);
    from.nodes.add(jump);
  }

  private static void define(Node value, State state) {
    if (!value.isMovable()) return;
    state.inLocal.set(value.id);
    state.inFrame.clear(value.id);
  }

  private void needInLocal(Node value, State state, List<Node> nodes) {
    if (!value.isMovable() || state.inLocal.get(value.id)) return;
    nodes.add(graph.create(Op.RELOAD, Kind.VOID, value));
    state.inLocal.set(value.id);
  }

  private void needInFrame(Node value, State state, List<Node> nodes) {
    if (state.inFrame.get(value.id)) return;
    nodes.add(graph.create(Op.SPILL, Kind.VOID, value));
    state.inFrame.set(value.id);
  }

  private BitSet referencesIn(BitSet values) {
    BitSet found = (BitSet) values.clone();
    found.and(references);
    return found;
  }

  private List<Node> nodesOf(BitSet ids) {
    List<Node> nodes = new ArrayList<>(ids.cardinality());
    for (int id = ids.nextSetBit(0); id >= 0; id = ids.nextSetBit(id + 1))
      nodes.add(graph.node(id));
    return nodes;
  }
}
