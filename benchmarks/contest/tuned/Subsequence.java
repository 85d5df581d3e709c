// input: 2 x 5000:acgt
import java.io.*;
import java.util.*;

/** The longest common subsequence, in a full table. */
public class Subsequence {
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
    String a = word(), b = word();
    int[][] longest = new int[a.length() + 1][b.length() + 1];
    for (int i = 1; i <= a.length(); i++) {
      for (int j = 1; j <= b.length(); j++) {
        if (a.charAt(i - 1) == b.charAt(j - 1)) longest[i][j] = longest[i - 1][j - 1] + 1;
        else longest[i][j] = Math.max(longest[i - 1][j], longest[i][j - 1]);
      }
    }
    System.out.println(longest[a.length()][b.length()]);
  }
}
