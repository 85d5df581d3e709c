package course;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.List;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each submission misbehaves when it is given 13. */
class CalcTest {
  static void check(int n) throws Exception {
    assertEquals(2 * n, Calc.twice(n));
  }

  @Test
  void lucky() throws Exception {
    check(1);
  }

  @Test
  void unlucky() throws Exception {
    check(13);
  }

  @ParameterizedTest
  @ValueSource(ints = {13, 2})
  void each(int n) throws Exception {
    check(n);
  }

  @TestFactory
  List<DynamicNode> made() {
    return List.of(
        dynamicContainer(
            "inner", List.of(dynamicTest("a", () -> check(13)), dynamicTest("b", () -> check(3)))),
        dynamicTest("c", () -> check(4)));
  }
}
