import java.util.ArrayList;
import java.util.List;

class Primes {
  static List<Integer> factors(int n) {
    if (n < 1) throw new IllegalArgumentException("not positive: " + n);
    List<Integer> factors = new ArrayList<>();
    for (int d = 2; n > 1; d++) for (; n % d == 0; n /= d) factors.add(d);
    return factors;
  }
}
