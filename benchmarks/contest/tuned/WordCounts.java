// input: 400000; 400000 x 5:abcdefghij
import java.io.*;
import java.util.*;

/** Counts words in a hash map, and sorts them with a comparator. */
public class WordCounts {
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
    Map<String, Integer> counts = new HashMap<>();
    for (int left = next(); left > 0; left--) counts.merge(word(), 1, Integer::sum);
    List<Map.Entry<String, Integer>> entries = new ArrayList<>(counts.entrySet());
    entries.sort(
        (a, b) ->
            a.getValue().equals(b.getValue())
                ? a.getKey().compareTo(b.getKey())
                : b.getValue() - a.getValue());
    StringBuilder out = new StringBuilder();
    for (Map.Entry<String, Integer> entry : entries)
      out.append(entry.getKey() + " " + entry.getValue() + "\n");
    System.out.print(out);
  }
}
