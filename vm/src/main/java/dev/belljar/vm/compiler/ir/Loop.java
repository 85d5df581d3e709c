package dev.belljar.vm.compiler.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * A header and the blocks that lead back to it.
 *
 * @param blocks by index, the header's included
 * @param hasOneEntry whether the only way in is from the header's first predecessor
 */
public record Loop(Block header, BitSet blocks, boolean hasOneEntry) {
  /** Outer loops before those nested in them. */
  public static List<Loop> findAll(Graph graph) {
    List<List<Block>> sources = new ArrayList<>();
    for (Block block : graph.blocks())
      sources.add(block.isLanding() ? new ArrayList<>() : block.predecessors);
    for (Block block : graph.blocks()) {
      for (Block next : block.exits()) if (next.isLanding()) sources.get(next.index).add(block);
    }
    List<Loop> loops = new ArrayList<>();
    for (Block header : graph.blocks()) {
      Deque<Block> pending = new ArrayDeque<>();
      for (Block source : header.predecessors)
        if (source.index >= header.index) pending.add(source);
      if (pending.isEmpty()) continue;
      boolean hasOneEntry =
          pending.size() == header.predecessors.size() - 1
              && header.predecessors.getFirst().index < header.index;
      BitSet blocks = new BitSet();
      blocks.set(header.index);
      for (Block block = pending.poll(); block != null; block = pending.poll()) {
        if (block.index < header.index) hasOneEntry = false;
        if (block.index < header.index || blocks.get(block.index)) continue;
        blocks.set(block.index);
        pending.addAll(sources.get(block.index));
      }
      loops.add(new Loop(header, blocks, hasOneEntry));
    }
    return loops;
  }

  public List<Block> members(Graph graph) {
    List<Block> members = new ArrayList<>();
    for (int i = blocks.nextSetBit(0); i >= 0; i = blocks.nextSetBit(i + 1))
      members.add(graph.blocks().get(i));
    return members;
  }

  public boolean contains(Block block) {
    return blocks.get(block.index);
  }

  /**
   * Whether every iteration that is followed by another runs the block, leaving aside those that
   * throw.
   */
  public boolean alwaysPasses(Block block, Dominators dominators) {
    for (Block source : header.predecessors)
      if (contains(source) && !source.cold && !dominators.dominates(block, source)) return false;
    return !block.cold || header.cold;
  }
}
