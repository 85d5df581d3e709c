package dev.belljar.vm.explain;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds each node's immediate dominator: the last one that lies on every path to it from node zero.
 * This is the simple form of Lengauer and Tarjan's algorithm. The iterative ones are shorter, but
 * quadratic on long lists, and a guest chooses the graph.
 *
 * <p>Inside, nodes go by their rank in a depth-first search. Nothing recurses.
 */
final class Dominators implements AutoCloseable {
  /**
   * A graph in which node zero reaches all others. The successors of node n are those in {@code
   * targets} from {@code starts[n]} up to {@code starts[n + 1]}.
   */
  record Edges(int count, IntTable starts, IntTable targets) {}

  private static final int NONE = -1;
  private static final int NODES_BETWEEN_CHECKS = 1 << 16;

  private final Edges graph;
  private final Runnable checkpoint;
  private final List<IntTable> tables = new ArrayList<>();

  private Dominators(Edges graph, Runnable checkpoint) {
    this.graph = graph;
    this.checkpoint = checkpoint;
  }

  /**
   * @param checkpoint is run now and then, and may throw to give up
   * @param result receives the dominator of each node but zero
   */
  static void find(Edges graph, Runnable checkpoint, IntTable result) {
    try (Dominators dominators = new Dominators(graph, checkpoint)) {
      dominators.find(result);
    }
  }

  private void find(IntTable result) {
    IntTable rank = table(graph.count);
    IntTable node = table(graph.count);
    IntTable parent = table(graph.count);
    search(rank, node, parent, result);
    IntTable dominator = dominators(reversed(rank), parent, rank);
    for (int each = 1; each < graph.count; each++)
      result.set(node.get(each), node.get(dominator.get(each)));
  }

  private void search(IntTable rank, IntTable node, IntTable parent, IntTable nextEdge) {
    nextEdge.set(0, graph.starts.get(0));
    parent.set(0, NONE);
    for (int current = 0, found = 1; current != NONE; ) {
      int edge = nextEdge.add(current, 1) - 1;
      if (edge == graph.starts.get(node.get(current) + 1)) {
        current = parent.get(current);
        continue;
      }
      int target = graph.targets.get(edge);
      if (target == 0 || rank.get(target) != 0) continue;
      check(found);
      rank.set(target, found);
      node.set(found, target);
      parent.set(found, current);
      nextEdge.set(found, graph.starts.get(target));
      current = found++;
    }
  }

  /** The predecessors, by rank. */
  private Edges reversed(IntTable rank) {
    int edges = graph.starts.get(graph.count);
    IntTable starts = table(graph.count + 1);
    IntTable sources = table(edges);
    for (int edge = 0; edge < edges; edge++) starts.add(rank.get(graph.targets.get(edge)), 1);
    for (int each = 1; each <= graph.count; each++) starts.add(each, starts.get(each - 1));
    for (int from = 0; from < graph.count; from++) {
      check(from);
      for (int edge = graph.starts.get(from); edge < graph.starts.get(from + 1); edge++)
        sources.set(starts.add(rank.get(graph.targets.get(edge)), -1), rank.get(from));
    }
    return new Edges(graph.count, starts, sources);
  }

  /** The spare table is overwritten. */
  private IntTable dominators(Edges predecessors, IntTable parent, IntTable spare) {
    Forest forest = new Forest(parent, spare, table(graph.count));
    IntTable semi = forest.semi;
    // A node waits in the bucket of its semidominator. Its dominator's slot is the link meanwhile.
    IntTable bucket = table(graph.count);
    IntTable dominator = table(graph.count);
    for (int each = graph.count - 1; each > 0; each--) {
      check(each);
      int least = each;
      for (int i = predecessors.starts.get(each); i < predecessors.starts.get(each + 1); i++)
        least = Math.min(least, semi.get(forest.evaluate(predecessors.targets.get(i))));
      semi.set(each, least);
      dominator.set(each, bucket.get(least));
      bucket.set(least, each);

      int above = parent.get(each);
      forest.firstLinked = each;
      for (int waiting = bucket.get(above), next; waiting != 0; waiting = next) {
        next = dominator.get(waiting);
        int lowest = forest.evaluate(waiting);
        dominator.set(waiting, semi.get(lowest) < semi.get(waiting) ? lowest : above);
      }
      bucket.set(above, 0);
    }
    for (int each = 1; each < graph.count; each++)
      if (dominator.get(each) != semi.get(each))
        dominator.set(each, dominator.get(dominator.get(each)));
    return dominator;
  }

  /** The part of the search tree that has been worked through, with its paths compressed. */
  private static final class Forest {
    final IntTable semi;
    private final IntTable ancestor;
    private final IntTable label;

    /** Nodes of a lower rank are roots. */
    int firstLinked;

    Forest(IntTable parent, IntTable semi, IntTable label) {
      this.ancestor = parent;
      this.semi = semi;
      this.label = label;
      firstLinked = parent.length();
      for (int each = 0; each < firstLinked; each++) {
        semi.set(each, each);
        label.set(each, each);
      }
    }

    /** The node with the least semidominator on the way up from this one, the root left out. */
    int evaluate(int start) {
      if (start < firstLinked) return start;
      // The links are turned round on the way up, in place of a stack.
      int below = NONE;
      int current = start;
      while (ancestor.get(current) >= firstLinked) {
        int above = ancestor.get(current);
        ancestor.set(current, below);
        below = current;
        current = above;
      }
      int root = ancestor.get(current);
      while (below != NONE) {
        if (semi.get(label.get(current)) < semi.get(label.get(below)))
          label.set(below, label.get(current));
        current = below;
        below = ancestor.get(current);
        ancestor.set(current, root);
      }
      return label.get(start);
    }
  }

  private void check(int step) {
    if (step % NODES_BETWEEN_CHECKS == 0) checkpoint.run();
  }

  private IntTable table(int length) {
    tables.add(IntTable.zeroed(length));
    return tables.getLast();
  }

  @Override
  public void close() {
    tables.forEach(IntTable::close);
  }
}
