// input: 100000 500000; 500000 x 0..99999 0..99999 1..1000000000
import java.io.*;
import java.util.*;

/** Kruskal: sorts objects, and joins sets recursively. */
public class SpanningTree {
  static StreamTokenizer in =
      new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

  static int next() throws IOException {
    in.nextToken();
    return (int) in.nval;
  }

  static class Edge implements Comparable<Edge> {
    int from, to, weight;

    @Override
    public int compareTo(Edge other) {
      return Integer.compare(weight, other.weight);
    }
  }

  static int[] parent;

  static int find(int x) {
    return parent[x] == x ? x : (parent[x] = find(parent[x]));
  }

  public static void main(String[] args) throws Exception {
    int n = next();
    Edge[] edges = new Edge[next()];
    for (int i = 0; i < edges.length; i++) {
      edges[i] = new Edge();
      edges[i].from = next();
      edges[i].to = next();
      edges[i].weight = next();
    }
    Arrays.sort(edges);
    parent = new int[n];
    for (int i = 0; i < n; i++) parent[i] = i;
    long total = 0;
    for (Edge edge : edges) {
      int a = find(edge.from), b = find(edge.to);
      if (a != b) {
        parent[a] = b;
        total += edge.weight;
      }
    }
    System.out.println(total);
  }
}
