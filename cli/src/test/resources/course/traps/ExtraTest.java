package course;

class ExtraTest {
  @org.junit.jupiter.api.Test
  void extra() {
    Calc.extra();
  }
}
