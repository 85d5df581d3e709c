package course;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.*;

@TestMethodOrder(MethodOrderer.MethodName.class)
class StepsTest {
  static int sum;

  @Test
  void a() throws Exception {
    sum += Calc.twice(1);
  }

  @Test
  void b() throws Exception {
    assertEquals(28, sum + Calc.twice(13));
  }

  @Test
  void c() throws Exception {
    assertEquals(4, Calc.twice(2));
  }
}
