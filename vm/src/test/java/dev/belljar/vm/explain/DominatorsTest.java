package dev.belljar.vm.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DominatorsTest {
  @Test
  void randomGraphsAgreeWithTheDefinition() {
    Random random = new Random(8);
    for (int round = 0; round < 2000; round++) {
      int count = 2 + random.nextInt(24);
      List<List<Integer>> graph = nodes(count);
      for (int node = 1; node < count; node++)
        graph.get(Math.max(0, node - 1 - random.nextInt(4))).add(node);
      for (int extra = random.nextInt(count); extra > 0; extra--)
        graph.get(random.nextInt(count)).addFirst(random.nextInt(count));
      int[] found = dominators(graph);
      for (int node = 1; node < count; node++)
        assertEquals(byDefinition(graph, node), found[node], node + " in " + graph);
    }
  }

  /** Would overflow a recursion, and would not end in a quadratic algorithm. */
  @Test
  void aLongListThatIsLinkedBothWays() {
    int count = 300_000;
    List<List<Integer>> graph = nodes(count);
    graph.get(0).add(1);
    graph.get(1).addAll(List.of(2, count - 1));
    for (int node = 2; node < count - 1; node++) {
      graph.get(node).add(node + 1);
      graph.get(node + 1).add(node);
    }
    int[] found = dominators(graph);
    for (int node = 2; node < count; node++) assertEquals(1, found[node]);
  }

  private static List<List<Integer>> nodes(int count) {
    List<List<Integer>> graph = new ArrayList<>();
    for (int node = 0; node < count; node++) graph.add(new ArrayList<>());
    return graph;
  }

  private static int[] dominators(List<List<Integer>> graph) {
    try (IntTable starts = IntTable.zeroed(graph.size() + 1);
        IntTable targets = new IntTable(graph.stream().mapToInt(List::size).sum());
        IntTable result = new IntTable(graph.size())) {
      int edges = 0;
      for (int node = 0; node < graph.size(); node++) {
        for (int target : graph.get(node)) targets.set(edges++, target);
        starts.set(node + 1, edges);
      }
      Dominators.find(new Dominators.Edges(graph.size(), starts, targets), () -> {}, result);
      int[] found = new int[graph.size()];
      for (int node = 1; node < found.length; node++) found[node] = result.get(node);
      return found;
    }
  }

  /** Every node is reached from lower ones, so the highest that cuts it off is the nearest. */
  private static int byDefinition(List<List<Integer>> graph, int node) {
    for (int candidate = node - 1; candidate > 0; candidate--) {
      BitSet reached = new BitSet();
      reached.set(candidate);
      visit(graph, 0, reached);
      if (!reached.get(node)) return candidate;
    }
    return 0;
  }

  private static void visit(List<List<Integer>> graph, int node, BitSet reached) {
    if (reached.get(node)) return;
    reached.set(node);
    for (int target : graph.get(node)) visit(graph, target, reached);
  }
}
