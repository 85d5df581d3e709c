package dev.belljar.vm.compiler.ir;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Which blocks every path to a block has run from start to end. If some loop has more than one
 * entry, it knows of none.
 */
public final class Dominators {
  private final @Nullable Block[] parents;

  /** One pass is enough, as a jump back to a block that dominates its source changes nothing. */
  public Dominators(Graph graph) {
    parents = new Block[graph.blocks().size()];
    BitSet reached = new BitSet();
    boolean reducible = true;
    for (Block block : graph.blocks()) {
      for (Block next : block.exits()) {
        // A block that throws has not run to its end.
        Block source = next.isLanding() ? parentOf(block) : block;
        if (next.index <= block.index) reducible &= source != null && dominates(next, source);
        else
          parents[next.index] = reached.get(next.index) ? common(parentOf(next), source) : source;
        reached.set(next.index);
      }
    }
    if (!reducible) Arrays.fill(parents, null);
  }

  private @Nullable Block common(@Nullable Block a, @Nullable Block b) {
    while (a != b && a != null && b != null) {
      if (a.index > b.index) a = parentOf(a);
      else b = parentOf(b);
    }
    return a == b ? a : null;
  }

  /** The nearest dominator other than the block itself. */
  public @Nullable Block parentOf(Block block) {
    return parents[block.index];
  }

  public boolean dominates(Block earlier, Block later) {
    Block each = later;
    while (each != null && each.index > earlier.index) each = parentOf(each);
    return each == earlier;
  }
}
