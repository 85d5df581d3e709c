// input: 19; 361 x 1..1000
import java.util.*;

/** Dynamic programming over subsets. */
public class Salesman {
  public static void main(String[] args) throws Exception {
    Scanner in = new Scanner(System.in);
    int n = in.nextInt();
    int[][] cost = new int[n][n];
    for (int[] row : cost) for (int j = 0; j < n; j++) row[j] = in.nextInt();
    int[][] best = new int[1 << n][n];
    for (int[] row : best) Arrays.fill(row, 1 << 29);
    best[1][0] = 0;
    for (int seen = 1; seen < 1 << n; seen++) {
      for (int at = 0; at < n; at++) {
        if ((seen >> at & 1) == 0) continue;
        for (int to = 0; to < n; to++)
          if ((seen >> to & 1) == 0)
            best[seen | 1 << to][to] =
                Math.min(best[seen | 1 << to][to], best[seen][at] + cost[at][to]);
      }
    }
    System.out.println(Arrays.stream(best[(1 << n) - 1]).min().getAsInt());
  }
}
