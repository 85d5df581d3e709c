package dev.belljar.vm.compiler.ir;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The dominator tree. Here a block dominates another if every path to the other has run it from
 * start to end. In a graph with an irreducible loop, no block is known to dominate another.
 */
public final class Dominators {
  private final @Nullable BasicBlock[] parents;

  /**
   * One pass is enough, because a back edge to a block that dominates its source changes nothing.
   */
  public Dominators(Graph graph) {
    parents = new BasicBlock[graph.blocks().size()];
    BitSet reached = new BitSet();
    boolean reducible = true;
    for (BasicBlock block : graph.blocks()) {
      for (BasicBlock next : block.allSuccessors()) {
        // A block that throws has not run to its end.
        BasicBlock source = next.isLandingPad() ? parentOf(block) : block;
        if (next.index <= block.index) reducible &= source != null && dominates(next, source);
        else
          parents[next.index] = reached.get(next.index) ? common(parentOf(next), source) : source;
        reached.set(next.index);
      }
    }
    if (!reducible) Arrays.fill(parents, null);
  }

  private @Nullable BasicBlock common(@Nullable BasicBlock a, @Nullable BasicBlock b) {
    while (a != b && a != null && b != null) {
      if (a.index > b.index) a = parentOf(a);
      else b = parentOf(b);
    }
    return a == b ? a : null;
  }

  /** The block's immediate dominator. */
  public @Nullable BasicBlock parentOf(BasicBlock block) {
    return parents[block.index];
  }

  public boolean dominates(BasicBlock earlier, BasicBlock later) {
    BasicBlock each = later;
    while (each != null && each.index > earlier.index) each = parentOf(each);
    return each == earlier;
  }
}
