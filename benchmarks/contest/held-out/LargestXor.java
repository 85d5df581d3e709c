// input: 200000; 200000 x 0..1000000000
import java.io.*;
import java.util.*;

/** The largest exclusive or of a range, with a trie of prefixes. */
public class LargestXor {
  static class Node {
    Node[] next = new Node[2];
  }

  static Node root = new Node();

  static void insert(int value) {
    Node node = root;
    for (int bit = 29; bit >= 0; bit--) {
      int side = value >> bit & 1;
      if (node.next[side] == null) node.next[side] = new Node();
      node = node.next[side];
    }
  }

  static int best(int value) {
    Node node = root;
    int result = 0;
    for (int bit = 29; bit >= 0; bit--) {
      int side = value >> bit & 1;
      if (node.next[1 - side] != null) {
        result |= 1 << bit;
        side = 1 - side;
      }
      node = node.next[side];
    }
    return result;
  }

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    int n = Integer.parseInt(in.readLine().trim()), prefix = 0, answer = 0;
    insert(0);
    while (n-- > 0) {
      prefix ^= Integer.parseInt(new StringTokenizer(in.readLine()).nextToken());
      answer = Math.max(answer, best(prefix));
      insert(prefix);
    }
    System.out.println(answer);
  }
}
