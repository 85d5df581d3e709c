// input: 200000 200000; 400000 x 1..1000000000
import java.io.*;
import java.util.*;

/** A multiset in a tree map. */
public class Tickets {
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
    int tickets = next(), buyers = next();
    TreeMap<Integer, Integer> prices = new TreeMap<>();
    for (int i = 0; i < tickets; i++) {
      int price = next();
      prices.put(price, prices.getOrDefault(price, 0) + 1);
    }
    PrintWriter out = new PrintWriter(System.out);
    for (int i = 0; i < buyers; i++) {
      Map.Entry<Integer, Integer> found = prices.floorEntry(next());
      out.println(found == null ? -1 : found.getKey());
      if (found == null) continue;
      if (found.getValue() == 1) prices.remove(found.getKey());
      else prices.put(found.getKey(), found.getValue() - 1);
    }
    out.flush();
  }
}
