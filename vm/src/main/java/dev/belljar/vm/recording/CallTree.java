package dev.belljar.vm.recording;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Time by call path. When it has too many nodes, the lightest count for their callers alone. */
public final class CallTree {
  static final int MAX_NODES = 30_000;

  /** A method, as called along one path. */
  public static final class Node {
    private final Map<String, Node> callees = new HashMap<>(2);
    private long nanos;

    private Node() {}

    /** The frame's time, with that of its callees. */
    public long nanos() {
      return nanos;
    }

    public Map<String, Node> callees() {
      return Collections.unmodifiableMap(callees);
    }
  }

  private final Node root = new Node();
  private int size;

  CallTree() {}

  /** The outermost frame comes first. */
  void add(List<String> path, long nanos) {
    Node node = root;
    root.nanos += nanos;
    for (String name : path) {
      Node callee = node.callees.get(name);
      if (callee == null) {
        node.callees.put(name, callee = new Node());
        size++;
      }
      callee.nanos += nanos;
      node = callee;
    }
    if (size > MAX_NODES) prune();
  }

  /** No node is heavier than its caller, so those that stay form a tree. */
  private void prune() {
    List<Node> all = new ArrayList<>(List.of(root));
    for (int i = 0; i < all.size(); i++) all.addAll(all.get(i).callees.values());
    // The sort is stable, so among equals the deepest go first.
    all.sort(Comparator.comparingLong(node -> -node.nanos));
    size = MAX_NODES * 2 / 3;
    Set<Node> kept = new HashSet<>(all.subList(0, size));
    for (Node node : kept) node.callees.values().retainAll(kept);
  }

  public Node root() {
    return root;
  }
}
