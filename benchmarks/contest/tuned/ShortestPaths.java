// input: 200000 600000; 600000 x 0..199999 0..199999 1..1000000
import java.io.*;
import java.util.*;

/** Dijkstra over lists of small arrays, with a priority queue. */
public class ShortestPaths {
  static BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
  static StringTokenizer tokens = new StringTokenizer("");

  static String word() throws IOException {
    while (!tokens.hasMoreTokens()) tokens = new StringTokenizer(reader.readLine());
    return tokens.nextToken();
  }

  static int next() throws IOException {
    return Integer.parseInt(word());
  }

  public static void main(String[] args) throws Exception {
    int n = next(), m = next();
    List<List<int[]>> graph = new ArrayList<>();
    for (int i = 0; i < n; i++) graph.add(new ArrayList<>());
    for (int i = 0; i < m; i++) {
      int a = next(), b = next(), w = next();
      graph.get(a).add(new int[] {b, w});
      graph.get(b).add(new int[] {a, w});
    }
    long[] distance = new long[n];
    Arrays.fill(distance, Long.MAX_VALUE);
    distance[0] = 0;
    PriorityQueue<long[]> queue = new PriorityQueue<>((a, b) -> Long.compare(a[0], b[0]));
    queue.add(new long[] {0, 0});
    while (!queue.isEmpty()) {
      long[] top = queue.poll();
      if (top[0] > distance[(int) top[1]]) continue;
      for (int[] edge : graph.get((int) top[1])) {
        if (top[0] + edge[1] < distance[edge[0]]) {
          distance[edge[0]] = top[0] + edge[1];
          queue.add(new long[] {distance[edge[0]], edge[0]});
        }
      }
    }
    StringBuilder out = new StringBuilder();
    for (long each : distance) out.append(each == Long.MAX_VALUE ? -1 : each).append('\n');
    System.out.print(out);
  }
}
