// input: 5000 200000; 200000 x 0..4999 0..4999 1..10000
import java.io.*;
import java.util.*;

/** Dinic's maximum flow, over lists of edge objects. */
public class Flow {
  static StreamTokenizer in =
      new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

  static int next() throws IOException {
    in.nextToken();
    return (int) in.nval;
  }

  static class Edge {
    int to;
    long room;
    Edge back;
  }

  static List<List<Edge>> graph = new ArrayList<>();
  static int[] level, position;

  static long augment(int node, int sink, long most) {
    if (node == sink) return most;
    for (; position[node] < graph.get(node).size(); position[node]++) {
      Edge edge = graph.get(node).get(position[node]);
      if (edge.room == 0 || level[edge.to] != level[node] + 1) continue;
      long sent = augment(edge.to, sink, Math.min(most, edge.room));
      if (sent > 0) {
        edge.room -= sent;
        edge.back.room += sent;
        return sent;
      }
    }
    return 0;
  }

  static boolean layer(int source, int sink) {
    Arrays.fill(level, -1);
    level[source] = 0;
    LinkedList<Integer> queue = new LinkedList<>(List.of(source));
    while (!queue.isEmpty()) {
      int node = queue.poll();
      for (Edge edge : graph.get(node)) {
        if (edge.room > 0 && level[edge.to] < 0) {
          level[edge.to] = level[node] + 1;
          queue.add(edge.to);
        }
      }
    }
    return level[sink] >= 0;
  }

  public static void main(String[] args) throws Exception {
    int n = next(), m = next();
    for (int i = 0; i < n; i++) graph.add(new ArrayList<>());
    while (m-- > 0) {
      Edge there = new Edge(), back = new Edge();
      back.to = next();
      there.to = next();
      there.room = next();
      there.back = back;
      back.back = there;
      graph.get(back.to).add(there);
      graph.get(there.to).add(back);
    }
    level = new int[n];
    for (int source = 0; source < 5; source++) {
      long total = 0;
      while (layer(source, n - 1 - source)) {
        position = new int[n];
        for (long sent; (sent = augment(source, n - 1 - source, Long.MAX_VALUE)) > 0; )
          total += sent;
      }
      System.out.println(total);
    }
  }
}
