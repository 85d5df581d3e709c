package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each call through a pool has an isolate to itself, for as long as its result needs one. */
class PoolTest {
  public interface Service extends IntPredicate {
    int count(boolean loops);

    void hoard();

    Stream<Integer> upTo(int end);

    InputStream bytes();

    CompletableFuture<Integer> doubled(CompletableFuture<Integer> number);
  }

  public interface Handing extends Supplier<List<Runnable>> {}

  public static final class Customer implements Service, Handing {
    private static final List<long[]> HOARD = new ArrayList<>();
    private static int calls;

    @Override
    public int count(boolean loops) {
      while (loops) Thread.onSpinWait();
      return ++calls;
    }

    @Override
    public void hoard() {
      while (true) HOARD.add(new long[1 << 17]);
    }

    @Override
    public Stream<Integer> upTo(int end) {
      return IntStream.range(0, end).boxed();
    }

    @Override
    public InputStream bytes() {
      return new ByteArrayInputStream(new byte[] {1, 2});
    }

    @Override
    public CompletableFuture<Integer> doubled(CompletableFuture<Integer> number) {
      return number.thenApply(each -> 2 * each);
    }

    @Override
    public boolean test(int number) {
      return number > 0;
    }

    @Override
    public List<Runnable> get() {
      return List.of(this::hoard);
    }
  }

  private static final String NAME = Customer.class.getName();

  private static Snapshot snapshot;

  private static Settings settings(Limits.Builder limits) {
    return Settings.builder()
        .classPath(Guests.TEST_CLASSES)
        .limits(limits.heap(32 << 20).build())
        .build();
  }

  private static Pool<Service> pool(Limits.Builder limits, int size, Pool.Reuse reuse) {
    return snapshot.pool(Service.class, NAME, settings(limits), size, reuse);
  }

  @BeforeAll
  static void preload() {
    snapshot = Guests.ENGINE.preload(settings(Limits.builder()), NAME);
  }

  @AfterAll
  static void close() {
    snapshot.close();
  }

  @Test
  void freshIsolatesShareNothing() {
    try (Pool<Service> pool = pool(Limits.builder(), 2, Pool.Reuse.NEVER)) {
      assertEquals(20, IntStream.range(0, 20).parallel().map(_ -> pool.get().count(false)).sum());
      assertTrue(pool.get().negate().test(-1));
    }
  }

  @Test
  void anIsolateThatEndsOrFillsItsHeapIsReplaced() {
    try (Pool<Service> pool =
        pool(Limits.builder().cpu(Duration.ofMillis(500)), 1, Pool.Reuse.UNTIL_ENDED)) {
      Service service = pool.get();
      assertEquals(
          1 + 2 + 3 + 4, IntStream.range(0, 4).parallel().map(_ -> service.count(false)).sum());
      assertThrows(IsolateEndedException.class, () -> service.count(true));
      assertEquals(1, service.count(false));
      assertThrows(GuestException.class, service::hoard);
      assertEquals(1, service.count(false));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLazyResultKeepsItsIsolateUntilItIsFinished(Pool.Reuse reuse) throws IOException {
    try (Pool<Service> pool = pool(Limits.builder().time(Limits.FOREVER), 1, reuse)) {
      Service service = pool.get();
      assertEquals(1000, service.upTo(1000).toList().size());
      try (Stream<Integer> numbers = service.upTo(1000)) {
        assertEquals(0, numbers.findFirst().orElseThrow());
      }
      try (InputStream bytes = service.bytes()) {
        assertArrayEquals(new byte[] {1, 2}, bytes.readAllBytes());
      }
      CompletableFuture<Integer> number = new CompletableFuture<>();
      CompletableFuture<Integer> result =
          service
              .doubled(number)
              .thenCompose(each -> service.doubled(CompletableFuture.completedFuture(each)));
      number.complete(3);
      assertEquals(12, result.join());
    }
  }

  @Test
  void cancellingOneCallDisturbsNoOther() {
    try (Pool<Service> pool =
        pool(Limits.builder().time(Limits.FOREVER), 2, Pool.Reuse.UNTIL_ENDED)) {
      CompletableFuture<Integer> number = new CompletableFuture<>();
      CompletableFuture<Integer> kept = pool.get().doubled(number);
      pool.get().doubled(new CompletableFuture<>()).cancel(true);
      assertEquals(1, pool.get().count(false));
      assertFalse(kept.isDone());
      number.complete(4);
      assertEquals(8, kept.join());
    }
  }

  @Test
  void anAbandonedResultLosesItsIsolateToACallThatWaits() {
    try (Pool<Service> pool =
        pool(Limits.builder().time(Duration.ofSeconds(2)), 1, Pool.Reuse.UNTIL_ENDED)) {
      Iterator<Integer> abandoned = pool.get().upTo(9).iterator();
      assertEquals(1, pool.get().count(false));
      String message = assertThrows(IsolateEndedException.class, abandoned::next).getMessage();
      assertTrue(message.contains("Limits.time"), message);
    }
  }

  @Test
  void handlesThatCouldNotWorkAreRefusedAtOnce() {
    assertThrows(
        IllegalArgumentException.class,
        () -> snapshot.pool(Handing.class, NAME, settings(Limits.builder()), 1, Pool.Reuse.NEVER));
  }
}
