package dev.belljar.grading.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShelfTest {
  private final List<String> closed = new ArrayList<>();
  private final Shelf<String, Thing> shelf = new Shelf<>(2, 100);

  private final class Thing implements Shelf.Item {
    final String name;
    final long weight;
    boolean isCurrent = true;

    Thing(String name, long weight) {
      this.name = name;
      this.weight = weight;
    }

    @Override
    public boolean isCurrent() {
      return isCurrent;
    }

    @Override
    public long weight() {
      return weight;
    }

    @Override
    public void close() {
      closed.add(name);
    }
  }

  private Thing use(String name, long weight) throws InterruptedException {
    try (var loan = shelf.borrow(name, () -> new Thing(name, weight))) {
      return loan.value();
    }
  }

  @Test
  void theLeastRecentlyUsedIsClosedAtOnce() throws InterruptedException {
    for (String name : List.of("a", "b", "a", "c")) use(name, 1);
    assertEquals(List.of("b"), closed);
    use("heavy", 100);
    assertEquals(List.of("b", "a", "c"), closed);
  }

  @Test
  void anOutdatedValueIsClosedWhenItsLastBorrowerIsDone() throws InterruptedException {
    try (var loan = shelf.borrow("a", () -> new Thing("old", 1))) {
      loan.value().isCurrent = false;
      assertEquals("a", use("a", 1).name);
      shelf.clear();
      assertEquals(List.of("a"), closed);
    }
    assertEquals(List.of("a", "old"), closed);
  }

  @Test
  void aFailureIsNotKept() throws InterruptedException {
    assertThrows(
        OutOfMemoryError.class,
        () ->
            shelf.borrow(
                "a",
                () -> {
                  throw new OutOfMemoryError();
                }));
    assertSame(use("a", 1), use("a", 1));
  }
}
