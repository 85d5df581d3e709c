// input: 200000 200000; 199999 x 1..1000000000; 200000 x 0..199999 0..199999
import java.io.*;
import java.util.*;

/** Lowest common ancestors by binary lifting. */
public class Ancestors {
  static BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
  static StringTokenizer tokens = new StringTokenizer("");

  static String word() throws IOException {
    while (!tokens.hasMoreTokens()) tokens = new StringTokenizer(reader.readLine());
    return tokens.nextToken();
  }

  static int next() throws IOException {
    return Integer.parseInt(word());
  }

  static List<Integer>[] children;
  static int[][] up;
  static int[] depth;

  static void visit(int node) {
    for (int k = 1; k < 18; k++) up[node][k] = up[up[node][k - 1]][k - 1];
    for (int child : children[node]) {
      depth[child] = depth[node] + 1;
      up[child][0] = node;
      visit(child);
    }
  }

  static int ancestor(int a, int b) {
    if (depth[a] < depth[b]) return ancestor(b, a);
    for (int k = 17; k >= 0; k--) if (depth[a] - (1 << k) >= depth[b]) a = up[a][k];
    if (a == b) return a;
    for (int k = 17; k >= 0; k--) {
      if (up[a][k] != up[b][k]) {
        a = up[a][k];
        b = up[b][k];
      }
    }
    return up[a][0];
  }

  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws Exception {
    int n = next(), queries = next();
    children = new List[n];
    up = new int[n][18];
    depth = new int[n];
    for (int i = 0; i < n; i++) children[i] = new ArrayList<>();
    for (int i = 1; i < n; i++) children[next() % i].add(i);
    visit(0);
    StringBuilder out = new StringBuilder();
    while (queries-- > 0) out.append(ancestor(next(), next())).append('\n');
    System.out.print(out);
  }
}
