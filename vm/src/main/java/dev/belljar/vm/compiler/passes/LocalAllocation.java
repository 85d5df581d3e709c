package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Register allocation over the host's local variables. It numbers the values of each kind, so that
 * two share a number only if they are never live together. A reference's number is also its slot in
 * the frame.
 */
public final class LocalAllocation {
  private static final int KINDS = Kind.values().length;

  private final Graph graph;
  private final int[] numbers;
  private final int[] counts = new int[KINDS];
  private final BitSet[] taken = new BitSet[KINDS];

  /** In SSA form, taking the lowest free number in dominance order is optimal. */
  public LocalAllocation(Graph graph, Liveness liveness) {
    this.graph = graph;
    this.numbers = new int[graph.idLimit()];
    Arrays.setAll(taken, _ -> new BitSet());
    for (BasicBlock block : graph.blocks()) number(block, liveness);
  }

  public int numberOf(Node value) {
    return numbers[value.id];
  }

  public int count(Kind kind) {
    return counts[kind.ordinal()];
  }

  private void number(BasicBlock block, Liveness liveness) {
    // Finds where each value dies: at the last node before which it is live.
    List<BitSet> liveAfter = new ArrayList<>(block.nodes.size());
    liveness.walkBackwards(block, (_, live) -> liveAfter.add((BitSet) live.clone()));
    Collections.reverse(liveAfter);
    take(liveness.atStart(block));
    for (Node phi : block.phis) assign(phi);
    for (int i = 0; i < block.nodes.size(); i++) {
      Node node = block.nodes.get(i);
      if (!node.isVariable()) continue;
      take(liveAfter.get(i));
      // A slow path reads the inputs after the fast one has written the result.
      if (node.op.effect() == Op.Effect.RARELY_CALLS)
        for (Node input : node.inputs) if (input.isVariable()) take(input);
      assign(node);
    }
  }

  private void take(BitSet live) {
    for (BitSet each : taken) each.clear();
    for (int id = live.nextSetBit(0); id >= 0; id = live.nextSetBit(id + 1)) take(graph.node(id));
  }

  private void take(Node value) {
    taken[value.kind.ordinal()].set(numbers[value.id]);
  }

  private void assign(Node value) {
    int kind = value.kind.ordinal();
    numbers[value.id] = taken[kind].nextClearBit(0);
    counts[kind] = Math.max(counts[kind], numbers[value.id] + 1);
    take(value);
  }
}
