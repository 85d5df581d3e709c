package dev.belljar.vm.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that run in sequence, unless one throws to its landing. A block with several predecessors
 * is reached only by {@code GOTO}s, so there is always room for code on an edge.
 */
public final class Block {
  public final List<Node> phis = new ArrayList<>(0);
  public List<Node> nodes = new ArrayList<>();

  /** In the order of the phis' inputs. A landing has none. */
  public final List<Block> predecessors = new ArrayList<>(2);

  public final List<Block> successors = new ArrayList<>(2);

  /** Whether it is expected to run next to never. */
  public boolean cold;

  /** For the header of a loop in front of which guards may be put: the node to copy them from. */
  public @Nullable Node checkpoint;

  /** Its place in {@link Graph#blocks}. */
  public int index = -1;

  public void linkTo(Block successor) {
    successors.add(successor);
    successor.predecessors.add(this);
  }

  public Node last() {
    return nodes.getLast();
  }

  public boolean isLanding() {
    return nodes.getFirst().op == Op.CAUGHT;
  }

  /** Its successors, and the landings of its nodes. */
  public List<Block> exits() {
    List<Block> all = successors;
    for (Node node : nodes) {
      if (node.landing == null || all.contains(node.landing)) continue;
      if (all == successors) all = new ArrayList<>(successors);
      all.add(node.landing);
    }
    return all;
  }

  @Override
  public String toString() {
    return "B" + index;
  }
}
