// input: 200000; 200000 x 500000..1000000 0..500000
import java.util.*;

/** Modular powers, with input through a scanner. */
public class Binomials {
  static final long MOD = 1_000_000_007L;

  static long power(long base, long exponent) {
    long result = 1;
    for (; exponent > 0; exponent >>= 1, base = base * base % MOD)
      if ((exponent & 1) == 1) result = result * base % MOD;
    return result;
  }

  public static void main(String[] args) throws Exception {
    long[] factorial = new long[1_000_001];
    factorial[0] = 1;
    for (int i = 1; i < factorial.length; i++) factorial[i] = factorial[i - 1] * i % MOD;
    Scanner in = new Scanner(System.in);
    StringBuilder out = new StringBuilder();
    for (int left = in.nextInt(); left > 0; left--) {
      int n = in.nextInt(), k = in.nextInt();
      out.append(factorial[n] * power(factorial[k] * factorial[n - k] % MOD, MOD - 2) % MOD)
          .append("\n");
    }
    System.out.print(out);
  }
}
