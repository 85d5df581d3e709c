// input: 200000 400000; 400000 x 0..199999 0..199999
import java.io.*;
import java.util.*;

/** The fewest terms for courses with prerequisites, by a topological order. */
public class Courses {
  static StreamTokenizer tokens =
      new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

  static int next() throws IOException {
    tokens.nextToken();
    return (int) tokens.nval;
  }

  public static void main(String[] args) throws IOException {
    int n = next(), m = next();
    List<List<Integer>> later = new ArrayList<>();
    for (int i = 0; i < n; i++) later.add(new ArrayList<>());
    int[] waiting = new int[n], term = new int[n];
    while (m-- > 0) {
      int a = next(), b = next();
      if (a == b) continue;
      later.get(Math.min(a, b)).add(Math.max(a, b));
      waiting[Math.max(a, b)]++;
    }
    Queue<Integer> ready = new LinkedList<>();
    for (int i = 0; i < n; i++) if (waiting[i] == 0) ready.add(i);
    long total = 0;
    while (!ready.isEmpty()) {
      int course = ready.poll();
      total += term[course];
      for (int other : later.get(course)) {
        term[other] = Math.max(term[other], term[course] + 1);
        if (--waiting[other] == 0) ready.add(other);
      }
    }
    System.out.println(Arrays.stream(term).max().getAsInt() + 1 + " " + total);
  }
}
