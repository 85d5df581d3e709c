import java.util.ArrayList;
import java.util.List;

class Primes {
  static List<Integer> factors(int n) {
    while (n % 2 == 0 && n < 2) n /= 2;
    List<Integer> factors = new ArrayList<>();
    for (int d = 2; d <= n; d++) for (; n % d == 0; n /= d) factors.add(d);
    return factors;
  }
}
