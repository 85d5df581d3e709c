// input: 200000 999; 200000 x 1..1000000000
import java.io.*;
import java.util.*;

/** The median of each window, from two ordered sets. */
public class Medians {
  public static void main(String[] args) throws IOException {
    Scanner in = new Scanner(new BufferedInputStream(System.in));
    int n = in.nextInt(), width = in.nextInt();
    int[] values = new int[n];
    Comparator<Integer> order =
        (a, b) -> values[a] != values[b] ? Integer.compare(values[a], values[b]) : a - b;
    TreeSet<Integer> low = new TreeSet<>(order), high = new TreeSet<>(order);
    PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
    for (int i = 0; i < n; i++) {
      values[i] = in.nextInt();
      if (i >= width && !low.remove(i - width)) high.remove(i - width);
      low.add(i);
      high.add(low.pollLast());
      while (low.size() < high.size()) low.add(high.pollFirst());
      if (i >= width - 1) out.println(values[low.last()]);
    }
    out.flush();
  }
}
