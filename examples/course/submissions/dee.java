import java.util.ArrayList;
import java.util.List;

class Primes {
  static List<Integer> factors(int n) {
    if (n < 1) throw new IllegalArgumentException("not positive: " + n);
    List<Integer> factors = new ArrayList<>();
    factors.add(m);
    return factors;
  }
}
