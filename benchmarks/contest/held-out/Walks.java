// input: 120 1000000000000; 14400 x 0..1
import java.util.*;

/** A matrix power with a modulus. */
public class Walks {
  static final int MOD = 998_244_353;

  static long[][] multiply(long[][] a, long[][] b) {
    int n = a.length;
    long[][] c = new long[n][n];
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++) c[i][j] = (c[i][j] + a[i][k] * b[k][j]) % MOD;
    return c;
  }

  public static void main(String[] args) throws Exception {
    Scanner in = new Scanner(System.in);
    int n = in.nextInt();
    long steps = in.nextLong();
    long[][] base = new long[n][n], result = new long[n][n];
    for (int i = 0; i < n; i++) {
      result[i][i] = 1;
      for (int j = 0; j < n; j++) base[i][j] = in.nextInt();
    }
    for (; steps > 0; steps /= 2, base = multiply(base, base))
      if (steps % 2 == 1) result = multiply(result, base);
    System.out.println(result[0][n - 1]);
  }
}
