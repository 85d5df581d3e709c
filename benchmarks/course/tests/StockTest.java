package shop;

import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import org.junit.jupiter.api.*;

class StockTest {
  private final Stock stock = new Stock();

  @BeforeEach
  void fill() {
    stock.add("tea", 5);
    stock.add("milk", 1);
  }

  @Test
  void lacksTheUnknown() {
    assertEquals(0, stock.count("salt"));
  }

  @Test
  void addsUp() {
    stock.add("tea", 2);
    assertEquals(7, stock.count("tea"));
  }

  @Test
  void refusesNothing() {
    assertThrows(IllegalArgumentException.class, () -> stock.add("tea", 0));
  }

  @Test
  void givesTheLast() {
    stock.take("milk", 1);
    assertEquals(0, stock.count("milk"));
  }

  @Test
  void runsOut() {
    assertThrows(IllegalStateException.class, () -> stock.take("tea", 6));
  }

  @Test
  void listsWhatIsShort() {
    assertEquals(List.of("milk", "tea"), stock.below(9));
  }

  @Test
  void holdsMany() {
    for (int i = 0; i < 5000; i++) stock.add("item " + i % 500, 1);
    assertEquals(10, stock.count("item 7"));
  }
}
