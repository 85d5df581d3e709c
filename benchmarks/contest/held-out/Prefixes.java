// input: 150000 150000; 150000 x 9:abcdef; 150000 x 5:abcdef
import java.io.*;
import java.util.*;

/** A trie of objects. */
public class Prefixes {
  static BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
  static StringTokenizer tokens = new StringTokenizer("");

  static String word() throws IOException {
    while (!tokens.hasMoreTokens()) tokens = new StringTokenizer(reader.readLine());
    return tokens.nextToken();
  }

  static int next() throws IOException {
    return Integer.parseInt(word());
  }

  static class Node {
    Node[] children = new Node[6];
    int count;
  }

  public static void main(String[] args) throws Exception {
    int words = next(), queries = next();
    Node root = new Node();
    while (words-- > 0) {
      Node node = root;
      for (char c : word().toCharArray()) {
        if (node.children[c - 'a'] == null) node.children[c - 'a'] = new Node();
        node = node.children[c - 'a'];
        node.count++;
      }
    }
    BufferedWriter out = new BufferedWriter(new OutputStreamWriter(System.out));
    while (queries-- > 0) {
      String prefix = word();
      Node node = root;
      for (int i = 0; i < prefix.length() && node != null; i++)
        node = node.children[prefix.charAt(i) - 'a'];
      out.write((node == null ? 0 : node.count) + "\n");
    }
    out.flush();
  }
}
