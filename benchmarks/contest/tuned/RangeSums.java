// input: 300000 300000; 300000 x 0..1 0..299999 0..299999 1..1000
import java.io.*;

/** A recursive segment tree with lazy updates, over static arrays. */
public class RangeSums {
  static StreamTokenizer in =
      new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

  static int next() throws IOException {
    in.nextToken();
    return (int) in.nval;
  }

  static long[] sum, pending;

  static void apply(int node, int size, long amount) {
    sum[node] += amount * size;
    pending[node] += amount;
  }

  static void push(int node, int low, int middle, int high) {
    if (pending[node] == 0) return;
    apply(2 * node, middle - low + 1, pending[node]);
    apply(2 * node + 1, high - middle, pending[node]);
    pending[node] = 0;
  }

  static void add(int node, int low, int high, int from, int to, long amount) {
    if (to < low || high < from) return;
    if (from <= low && high <= to) {
      apply(node, high - low + 1, amount);
      return;
    }
    int middle = (low + high) / 2;
    push(node, low, middle, high);
    add(2 * node, low, middle, from, to, amount);
    add(2 * node + 1, middle + 1, high, from, to, amount);
    sum[node] = sum[2 * node] + sum[2 * node + 1];
  }

  static long query(int node, int low, int high, int from, int to) {
    if (to < low || high < from) return 0;
    if (from <= low && high <= to) return sum[node];
    int middle = (low + high) / 2;
    push(node, low, middle, high);
    return query(2 * node, low, middle, from, to) + query(2 * node + 1, middle + 1, high, from, to);
  }

  public static void main(String[] args) throws Exception {
    int n = next(), queries = next();
    sum = new long[4 * n];
    pending = new long[4 * n];
    PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
    while (queries-- > 0) {
      int kind = next(), a = next(), b = next(), amount = next();
      if (kind == 0) add(1, 0, n - 1, Math.min(a, b), Math.max(a, b), amount);
      else out.println(query(1, 0, n - 1, Math.min(a, b), Math.max(a, b)));
    }
    out.flush();
  }
}
