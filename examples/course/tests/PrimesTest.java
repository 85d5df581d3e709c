import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrimesTest {
  @Test
  void factorsTwelve() {
    assertEquals(List.of(2, 2, 3), Primes.factors(12));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 97})
  void keepsPrime(int prime) {
    assertEquals(List.of(prime), Primes.factors(prime));
  }

  @Test
  void refusesZero() {
    assertThrows(IllegalArgumentException.class, () -> Primes.factors(0));
  }
}
