// input: 500; 250000 x 1..100000
import java.io.*;

/** Floyd and Warshall, over a static matrix. */
public class AllPairs {
  static StreamTokenizer in =
      new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

  static int next() throws IOException {
    in.nextToken();
    return (int) in.nval;
  }

  static int[][] distance;

  public static void main(String[] args) throws Exception {
    int n = next();
    distance = new int[n][n];
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) distance[i][j] = next();
    for (int k = 0; k < n; k++)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          distance[i][j] = Math.min(distance[i][j], distance[i][k] + distance[k][j]);
    long total = 0;
    for (int[] row : distance) for (int each : row) total += each;
    System.out.println(total);
  }
}
