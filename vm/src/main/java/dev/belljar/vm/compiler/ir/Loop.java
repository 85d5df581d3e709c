package dev.belljar.vm.compiler.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * A natural loop: a header and the blocks that lead back to it.
 *
 * @param blocks the indices of the blocks, the header's included
 * @param hasOneEntry whether the only way in is from the header's first predecessor
 */
public record Loop(BasicBlock header, BitSet blocks, boolean hasOneEntry) {
  /** Returns outer loops before those nested in them. */
  public static List<Loop> findAll(Graph graph) {
    List<List<BasicBlock>> sources = new ArrayList<>();
    for (BasicBlock block : graph.blocks())
      sources.add(block.isLandingPad() ? new ArrayList<>() : block.predecessors);
    for (BasicBlock block : graph.blocks()) {
      for (BasicBlock next : block.allSuccessors())
        if (next.isLandingPad()) sources.get(next.index).add(block);
    }
    List<Loop> loops = new ArrayList<>();
    for (BasicBlock header : graph.blocks()) {
      Deque<BasicBlock> pending = new ArrayDeque<>();
      for (BasicBlock source : header.predecessors)
        if (source.index >= header.index) pending.add(source);
      if (pending.isEmpty()) continue;
      boolean hasOneEntry =
          pending.size() == header.predecessors.size() - 1
              && header.predecessors.getFirst().index < header.index;
      BitSet blocks = new BitSet();
      blocks.set(header.index);
      for (BasicBlock block = pending.poll(); block != null; block = pending.poll()) {
        if (block.index < header.index) hasOneEntry = false;
        if (block.index < header.index || blocks.get(block.index)) continue;
        blocks.set(block.index);
        pending.addAll(sources.get(block.index));
      }
      loops.add(new Loop(header, blocks, hasOneEntry));
    }
    return loops;
  }

  public List<BasicBlock> members(Graph graph) {
    List<BasicBlock> members = new ArrayList<>();
    for (int i = blocks.nextSetBit(0); i >= 0; i = blocks.nextSetBit(i + 1))
      members.add(graph.blocks().get(i));
    return members;
  }

  /** The ids of the values that some blocks define. */
  public static BitSet valuesOf(List<BasicBlock> blocks) {
    BitSet ids = new BitSet();
    for (BasicBlock block : blocks) {
      for (Node phi : block.phis) ids.set(phi.id);
      for (Node node : block.nodes) ids.set(node.id);
    }
    return ids;
  }

  public boolean contains(BasicBlock block) {
    return blocks.get(block.index);
  }

  /** Whether the block runs in every iteration that is followed by another, cold paths aside. */
  public boolean alwaysPasses(BasicBlock block, Dominators dominators) {
    for (BasicBlock source : header.predecessors)
      if (contains(source) && !source.cold && !dominators.dominates(block, source)) return false;
    return !block.cold || header.cold;
  }
}
