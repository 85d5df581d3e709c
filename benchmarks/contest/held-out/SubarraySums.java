// input: 1000000 17; 1000000 x 0..2000
import java.io.*;
import java.util.*;

/** Prefix sums in a hash map of boxes. */
public class SubarraySums {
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
    int n = next(), wanted = next();
    HashMap<Long, Integer> seen = new HashMap<>();
    seen.put(0L, 1);
    long sum = 0, count = 0;
    for (int i = 0; i < n; i++) {
      sum += next() - 1000;
      count += seen.getOrDefault(sum - wanted, 0);
      seen.put(sum, seen.getOrDefault(sum, 0) + 1);
    }
    System.out.println(count);
  }
}
