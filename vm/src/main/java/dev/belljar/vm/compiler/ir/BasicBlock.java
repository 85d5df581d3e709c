package dev.belljar.vm.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that run in sequence, unless one throws to its landing pad. The graph has no critical
 * edges: a block with several predecessors is reached only by {@code GOTO}s, so there is always
 * room for code on an edge.
 */
public final class BasicBlock {
  public final List<Node> phis = new ArrayList<>(0);
  public List<Node> nodes = new ArrayList<>();

  /** The predecessors, in the order of the phis' inputs. A landing pad has none. */
  public final List<BasicBlock> predecessors = new ArrayList<>(2);

  public final List<BasicBlock> successors = new ArrayList<>(2);

  /** Whether the block is expected to run next to never. */
  public boolean cold;

  /**
   * For a loop header, its {@link Op#LOOP_STATE}. Null if no guard may be hoisted out of the loop.
   */
  public @Nullable Node entryState;

  /** The block's place in {@link Graph#blocks}. */
  public int index = -1;

  public void linkTo(BasicBlock successor) {
    successors.add(successor);
    successor.predecessors.add(this);
  }

  public Node last() {
    return nodes.getLast();
  }

  public boolean isLandingPad() {
    return nodes.getFirst().op == Op.CAUGHT;
  }

  /** The successors, and the landing pads of the block's nodes. */
  public List<BasicBlock> allSuccessors() {
    List<BasicBlock> all = successors;
    for (Node node : nodes) {
      if (node.landingPad == null || all.contains(node.landingPad)) continue;
      if (all == successors) all = new ArrayList<>(successors);
      all.add(node.landingPad);
    }
    return all;
  }

  @Override
  public String toString() {
    return "B" + index;
  }
}
