package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.Helpers;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Moves loads out of loops that do not change what they read. The host cannot: to it, every store
 * may alias every load, and the safepoint poll is a barrier. It can then move the checks itself.
 *
 * <p>No address leaves the block and null reads as zeros, so a load may move above its checks. Only
 * a load of a reference needs more care, because the collector must never be shown a stray number.
 */
public final class LoopInvariants {
  private static final HostMethod REFERENCE_OR_NULL =
      HostMethod.of(Helpers.class, "referenceOrNull");

  private final Graph graph;
  private final BitSet inside = new BitSet();
  private final Set<Long> storedOffsets = new HashSet<>();
  private final BitSet storedElements = new BitSet();
  private boolean storesAnything;
  private boolean callsOften;

  private LoopInvariants(Graph graph) {
    this.graph = graph;
  }

  public static void hoist(Graph graph) {
    for (Loop loop : Loop.findAll(graph).reversed())
      if (loop.hasOneEntry()) new LoopInvariants(graph).hoist(loop);
  }

  private void hoist(Loop loop) {
    List<Block> members = loop.members(graph);
    members.forEach(this::survey);
    if (callsOften) return; // A value kept across a call costs a load anyway.
    List<Node> before = loop.header().predecessors.getFirst().nodes;
    for (Block block : members) {
      if (block.cold && !loop.header().cold) continue;
      List<Node> kept = new ArrayList<>(block.nodes.size());
      for (Node node : block.nodes) {
        if (isInvariant(node)) {
          inside.clear(node.id);
          if (node.op == Op.LOAD_ELEMENT && node.kind == Kind.REFERENCE) {
            node.op = Op.HOST_FUNCTION;
            node.subject = REFERENCE_OR_NULL;
          }
          before.add(before.size() - 1, node);
        } else {
          kept.add(node);
        }
      }
      block.nodes = kept;
    }
  }

  private void survey(Block block) {
    for (Node phi : block.phis) inside.set(phi.id);
    for (Node node : block.nodes) {
      inside.set(node.id);
      if (node.op == Op.STORE) storedOffsets.add(node.number);
      if (node.op == Op.STORE_ELEMENT) storedElements.set(aliasClass(node.stored));
      storesAnything |=
          node.op.effect() == Op.Effect.CALLS || node.op == Op.HOST_CALL || node.op == Op.OR_ELSE;
      callsOften |= node.op.effect() == Op.Effect.CALLS && !block.cold;
    }
  }

  /** A string's bytes are also read and written as chars. */
  private static int aliasClass(Kind element) {
    return (element == Kind.CHAR ? Kind.BYTE : element).ordinal();
  }

  private boolean isInvariant(Node node) {
    if (node.op == Op.LOAD_ROOT) return node.immutable;
    if (node.op != Op.LOAD && node.op != Op.LOAD_ELEMENT) return false;
    for (Node input : node.inputs) if (inside.get(input.id)) return false;
    boolean stored =
        node.op == Op.LOAD
            ? storedOffsets.contains(node.number)
            : storedElements.get(aliasClass(node.stored));
    if (stored || node.pinned || (storesAnything && !node.immutable)) return false;
    // Above a cast, the object might be of a class that keeps a number in that place.
    return node.kind != Kind.REFERENCE
        || ((node.safeAnywhere || !node.inputs[0].wasCast) && node.number < Layout.CLASS_SLOTS);
  }
}
