// input: 20 500; 500 x 0..19 0..19
import java.util.*;

/** Counts perfect matchings with a table over subsets. */
public class Matchings {
  static final int MOD = 1_000_000_007;

  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int n = in.nextInt(), pairs = in.nextInt();
    boolean[][] fits = new boolean[n][n];
    while (pairs-- > 0) fits[in.nextInt()][in.nextInt()] = true;
    long[] ways = new long[1 << n];
    ways[0] = 1;
    for (int taken = 0; taken < (1 << n) - 1; taken++) {
      int left = Integer.bitCount(taken);
      for (int right = 0; right < n; right++) {
        if ((taken >> right & 1) == 0 && fits[left][right])
          ways[taken | 1 << right] = (ways[taken | 1 << right] + ways[taken]) % MOD;
      }
    }
    System.out.println(ways[(1 << n) - 1]);
  }
}
