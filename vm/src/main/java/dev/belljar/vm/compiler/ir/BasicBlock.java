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

  /** Whether some exception handler covers a part of the block. */
  public boolean touchesTry;

  /**
   * For a loop header, its {@link Op#LOOP_STATE}. Null if no guard may be hoisted out of the loop.
   */
  public @Nullable Node entryState;

  /** For a loop header of metered code, the {@link Op#LOOP_STATE} with which it starts. */
  public @Nullable Node iterationState;

  /** The block's place in {@link Graph#blocks}. */
  public int index = -1;

  public void linkTo(BasicBlock successor) {
    successors.add(successor);
    successor.predecessors.add(this);
  }

  public Node last() {
    return nodes.getLast();
  }

  /** The values that the block gives to the phis of its successor. */
  public List<Node> outgoingValues() {
    if (successors.size() != 1 || successors.getFirst().phis.isEmpty()) return List.of();
    int edge = successors.getFirst().predecessors.indexOf(this);
    List<Node> values = new ArrayList<>();
    for (Node phi : successors.getFirst().phis) values.add(phi.inputs[edge]);
    return values;
  }

  public void replaceOutgoing(Node old, Node value) {
    for (BasicBlock next : successors) {
      int edge = next.predecessors.indexOf(this);
      for (Node phi : next.phis) if (phi.inputs[edge] == old) phi.inputs[edge] = value;
    }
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
