package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.Block;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Moves loads out of loops that do not change what they read. The host cannot: to it, every store
 * may alias every load, and the safepoint poll is a barrier.
 *
 * <p>No address leaves the block and null reads as zeros, so a load may move above its null check.
 */
public final class LoopInvariants {
  private LoopInvariants() {}

  public static void hoist(Graph graph) {
    for (Loop loop : Loop.findAll(graph).reversed()) if (loop.hasOneEntry()) hoist(graph, loop);
  }

  private static void hoist(Graph graph, Loop loop) {
    List<Block> members = loop.members(graph);
    BitSet inside = new BitSet();
    Set<Long> storedOffsets = new HashSet<>();
    boolean storesAnything = false;
    boolean callsOften = false;
    for (Block block : members) {
      for (Node phi : block.phis) inside.set(phi.id);
      for (Node node : block.nodes) {
        inside.set(node.id);
        if (node.op == Op.STORE) storedOffsets.add(node.number);
        storesAnything |=
            node.op.effect() == Op.Effect.CALLS || node.op == Op.HOST_CALL || node.op == Op.OR_ELSE;
        callsOften |= node.op.effect() == Op.Effect.CALLS && !block.cold;
      }
    }
    if (callsOften) return; // A value kept across a call costs a load anyway.

    List<Node> before = loop.header().predecessors.getFirst().nodes;
    for (Block block : members) {
      if (block.cold && !loop.header().cold) continue;
      List<Node> kept = new ArrayList<>(block.nodes.size());
      for (Node node : block.nodes) {
        boolean unchanging = node.immutable || !storesAnything;
        boolean movable =
            switch (node.op) {
              case LOAD -> node.speculable && unchanging && !storedOffsets.contains(node.number);
              case LOAD_ROOT -> node.immutable;
              default -> false;
            };
        if (movable && (node.inputs.length == 0 || !inside.get(node.inputs[0].id))) {
          inside.clear(node.id);
          before.add(before.size() - 1, node);
        } else {
          kept.add(node);
        }
      }
      block.nodes = kept;
    }
  }
}
