import java.util.ArrayList;
import java.util.List;

class Primes {
  static List<Integer> factors(int n) {
    if (n < 1) System.exit(1);
    List<Integer> factors = new ArrayList<>();
    for (int d = 2; d <= n; d++)
      if (n % d == 0) {
        factors.add(d);
        n /= d;
      }
    return factors;
  }
}
