import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

class JupiterTest {
  private final Shop shop = new Shop();

  @Test
  void fails() {
    assertThat(shop.price("tea")).isEqualTo(0);
  }

  @Test
  void hasAssertionsOn() {
    assert shop == null;
  }

  @Test
  @Disabled
  void isDisabled() {}

  @Test
  void assumes() {
    Assumptions.assumeTrue(false);
  }

  @Test
  void usesFiles(@TempDir Path folder) throws Exception {
    Files.copy(Path.of("data/given.txt"), folder.resolve("copy"));
    assertEquals("given", Files.readString(folder.resolve("copy")));
    Files.delete(Path.of("data/given.txt"));
  }

  @Test
  void readsResources() throws Exception {
    assertEquals("own", Shop.read(Shop.class.getResource("/own.txt")));
    assertEquals("tea,3\nmilk,5\n", Shop.read(getClass().getResource("/prices.csv")));
  }

  @Test
  void showsGivenFilesToTheSubmission() throws Exception {
    assertEquals("shown", Shop.read(Shop.find("/shown.txt")));
  }

  @Test
  void mocksInline() {
    try (var ids = mockStatic(UUID.class)) {
      assertNull(UUID.randomUUID());
    }
    record Price(int cents) {}
    assertEquals(0, mock(Price.class).cents());
  }

  @Test
  void runsOnMain() {
    assertEquals("main", Thread.currentThread().getName());
    assertTimeoutPreemptively(Duration.ofMinutes(1), () -> shop.price(""));
  }

  @Test
  void mocksAnInterfaceAndAClass() {
    Shop.Till till = mock(Shop.Till.class);
    Shop spied = spy(shop);
    when(spied.price("tea")).thenReturn(7);
    spied.sell("tea", till);
    verify(till).ring(7);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/prices.csv")
  void prices(String item, int price) {
    assertEquals(price, shop.price(item));
  }

  @RepeatedTest(2)
  void repeats() {}

  @TestFactory
  Stream<DynamicTest> sharesItsState() {
    List<Integer> seen = new ArrayList<>();
    return Stream.of(0, 1)
        .map(n -> DynamicTest.dynamicTest("n", () -> assertTrue(seen.add(n) && seen.size() > n)));
  }

  @Nested
  class Inside {
    @Test
    void overflows() {
      overflows();
    }
  }

  @Disabled
  static class Off {
    @Test
    void never() {}
  }

  static class BrokenSetUp {
    @BeforeAll
    static void setUp() {
      throw new IllegalStateException();
    }

    @Test
    void neverRuns() {}
  }
}
