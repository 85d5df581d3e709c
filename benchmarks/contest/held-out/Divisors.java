// input: 100000; 100000 x 1..20000000
import java.io.*;

/** A sieve of smallest factors, with formatted output. */
public class Divisors {
  static StreamTokenizer in =
      new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

  static int next() throws IOException {
    in.nextToken();
    return (int) in.nval;
  }

  public static void main(String[] args) throws Exception {
    int[] smallest = new int[20_000_001];
    for (int i = 2; i * i < smallest.length; i++)
      if (smallest[i] == 0)
        for (int j = i * i; j < smallest.length; j += i) if (smallest[j] == 0) smallest[j] = i;
    PrintWriter out = new PrintWriter(new BufferedOutputStream(System.out));
    for (int left = next(); left > 0; left--) {
      int number = next(), count = 1;
      for (int rest = number; rest > 1; ) {
        int prime = smallest[rest] == 0 ? rest : smallest[rest], power = 0;
        for (; rest % prime == 0; rest /= prime) power++;
        count *= power + 1;
      }
      out.printf("%d: %d%n", number, count);
    }
    out.flush();
  }
}
