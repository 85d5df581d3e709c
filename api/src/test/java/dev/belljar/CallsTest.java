package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls in both directions: handles, exceptions, threads, limits and cancelling. */
class CallsTest {
  private static final Duration SHORT = Duration.ofMillis(200);

  interface Counter {
    int next();
  }

  interface Service {
    Counter newCounter();

    int drain(Counter counter, int times);

    Counter same(Counter counter);

    List<String> sorted(List<String> words, Comparator<String> order);

    int depth(int levels, IntUnaryOperator atBottom);

    String attempt(Runnable action);

    void fail();

    void spin(Runnable first);

    void sleep(Runnable first);

    void spinInBackground();

    void onAnotherThread(Runnable action) throws InterruptedException;

    int churn(int rounds);

    void exit();
  }

  static final class GuestService implements Service {
    static int calls;
    static volatile boolean never;

    static int count() {
      return ++calls;
    }

    @Override
    public Counter newCounter() {
      return new AtomicInteger()::incrementAndGet;
    }

    @Override
    public int drain(Counter counter, int times) {
      int last = 0;
      for (int i = 0; i < times; i++) last = counter.next();
      return last;
    }

    @Override
    public Counter same(Counter counter) {
      return counter;
    }

    @Override
    public List<String> sorted(List<String> words, Comparator<String> order) {
      words.sort(order);
      return words;
    }

    @Override
    public int depth(int levels, IntUnaryOperator atBottom) {
      return levels == 0 ? atBottom.applyAsInt(0) : 1 + depth(levels - 1, atBottom);
    }

    @Override
    public String attempt(Runnable action) {
      try {
        action.run();
        return "done";
      } catch (RuntimeException e) {
        return e.toString();
      }
    }

    @Override
    public void fail() {
      throw new IllegalStateException("outer", new IOException("inner"));
    }

    @Override
    public void spin(Runnable first) {
      first.run();
      while (!never) Thread.onSpinWait();
    }

    @Override
    public void sleep(Runnable first) {
      first.run();
      while (!never) java.util.concurrent.locks.LockSupport.park();
    }

    @Override
    public void spinInBackground() {
      new Thread(() -> spin(() -> {})).start();
    }

    @Override
    public void onAnotherThread(Runnable action) throws InterruptedException {
      Thread thread = new Thread(action);
      thread.start();
      thread.join();
    }

    @Override
    public int churn(int rounds) {
      int total = 0;
      for (int i = 0; i < rounds; i++) total += new ArrayList<>(List.of(new byte[1 << 14])).size();
      return total;
    }

    @Override
    public void exit() {
      System.exit(5);
    }
  }

  interface Statics {
    int count();
  }

  private Isolate isolate;

  private static Settings settings(Limits.Builder limits) {
    return Settings.builder()
        .classPath(Guests.TEST_CLASSES)
        .limits(limits.heap(32 << 20).build())
        .build();
  }

  private Service open(Limits.Builder limits) {
    isolate = Guests.ENGINE.open(settings(limits));
    return isolate.instantiate(Service.class, GuestService.class.getName());
  }

  private Service open() {
    return open(Limits.builder());
  }

  @AfterEach
  void close() {
    if (isolate != null) isolate.close();
    assertFalse(Thread.interrupted(), "a stray interrupt");
  }

  @Test
  void interfacesCrossAsHandlesBothWays() {
    Service service = open();
    Counter guests = service.newCounter();
    assertEquals(1, guests.next());
    service.churn(5000);
    assertEquals(4, service.drain(guests, 3));

    Counter hosts = new AtomicInteger()::incrementAndGet;
    assertEquals(30_000, service.drain(hosts, 30_000));
    assertSame(hosts, service.same(hosts));
    assertEquals(
        List.of("a", "bb", "ccc"),
        service.sorted(List.of("ccc", "a", "bb"), Comparator.comparingInt(String::length)));

    isolate.release(guests);
    assertThrows(ValueException.class, guests::next);
  }

  @Test
  void theGuestsHandlesToTheHostAreCollected() {
    Service service = open();
    for (int i = 0; i < 100_000; i++) assertEquals(1, service.drain(() -> 1, 1));
  }

  @Test
  void aGuestsExceptionArrivesWithItsTraceAndCause() {
    GuestException thrown = assertThrows(GuestException.class, open()::fail);
    assertEquals("java.lang.IllegalStateException", thrown.typeName());
    assertEquals(Optional.of("outer"), thrown.guestMessage());
    assertEquals("fail", thrown.getStackTrace()[0].getMethodName());
    assertEquals("java.io.IOException: inner", thrown.getCause().getMessage());
    assertEquals(
        "java.lang.ClassNotFoundException",
        assertThrows(GuestException.class, () -> isolate.instantiate(Service.class, "Missing"))
            .typeName());
  }

  @Test
  void aHostsExceptionArrivesAsItsNearestJdkClass() {
    class Private extends IllegalStateException {
      Private() {
        super("closed");
      }
    }
    assertEquals(
        "java.lang.IllegalStateException: closed",
        open()
            .attempt(
                () -> {
                  throw new Private();
                }));
  }

  @Test
  void aDeepCallGetsTheGuestsWholeStackAndCallsBackOnTheCallersThread() throws Exception {
    Service service = open();
    Runnable calls =
        () -> {
          Thread caller = Thread.currentThread();
          IntUnaryOperator atBottom =
              _ -> Thread.currentThread() == caller ? service.depth(10, x -> x) : -1;
          for (int i = 0; i < 100; i++) assertEquals(10_010, service.depth(10_000, atBottom));
          assertEquals(
              "java.lang.StackOverflowError",
              assertThrows(GuestException.class, () -> service.depth(-1, atBottom)).typeName());
        };
    CompletableFuture.runAsync(
            calls, task -> new Thread(null, task, "small stack", 512 << 10).start())
        .get();
    CompletableFuture.runAsync(calls, Thread::startVirtualThread).get();
  }

  @Test
  void endlessCallsBackAndForthOverflowTheGuestsStack() {
    Service service = open();
    IntUnaryOperator[] again = {null};
    again[0] = _ -> service.depth(1, again[0]);
    assertTrue(
        assertThrows(GuestException.class, () -> service.depth(1, again[0]))
            .getMessage()
            .contains("StackOverflowError"));
    assertEquals(1, service.churn(1));
  }

  @Test
  void manyThreadsCallAtOnce() throws Exception {
    Service service = open(Limits.builder().threads(1));
    Counter shared = service.newCounter();
    try (ExecutorService pool = Executors.newFixedThreadPool(6)) {
      Callable<Integer> task =
          () -> IntStream.range(0, 2000).map(_ -> service.churn(2) + 0 * shared.next()).sum();
      for (Future<Integer> total : pool.invokeAll(Collections.nCopies(6, task)))
        assertEquals(4000, total.get());
    }
    assertEquals(12_001, shared.next());
  }

  @Test
  void aGuestsThreadCallsTheHostWhichCallsBack() throws InterruptedException {
    Service service = open();
    AtomicInteger seen = new AtomicInteger();
    service.onAnotherThread(() -> seen.set(service.churn(3)));
    assertEquals(3, seen.get());
  }

  @Test
  void eachCallHasItsOwnCpuTime() {
    Service service = open(Limits.builder().cpu(SHORT));
    while (isolate.usage().cpuTime().compareTo(SHORT.multipliedBy(2)) < 0) service.churn(10);
    assertEnds(new Outcome.Exceeded(Outcome.Limit.CPU), () -> service.spin(() -> {}));
    assertEnds(new Outcome.Exceeded(Outcome.Limit.CPU), () -> service.churn(1));
  }

  @Test
  void shortCallsAddUpToTheTotal() {
    Service service = open(Limits.builder().totalCpu(SHORT.multipliedBy(3)));
    assertEnds(
        new Outcome.Exceeded(Outcome.Limit.CPU),
        () -> IntStream.generate(() -> 1).forEach(service::churn));
  }

  @Test
  void aHandleCanHaveLimitsOfItsOwn() {
    Service service = open(Limits.builder().time(Limits.FOREVER));
    assertEnds(
        new Outcome.Exceeded(Outcome.Limit.TIME),
        () -> isolate.withLimits(service, Limits.FOREVER, SHORT).sleep(() -> {}));
  }

  @Test
  void threadsThatRunBetweenCallsAreLimitedToo() throws InterruptedException {
    open(Limits.builder().cpu(SHORT)).spinInBackground();
    assertEquals(new Outcome.Exceeded(Outcome.Limit.CPU), isolate.await().outcome());
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void anInterruptCancelsACallAndAKillLeavesNone(boolean spins, boolean interrupts) {
    // Twice, because a method's first call runs on another thread than its later ones.
    for (int i = 0; i < 2; i++) {
      Service service = open();
      Thread caller = Thread.currentThread();
      Runnable stop = () -> new Thread(interrupts ? caller::interrupt : isolate::kill).start();
      Outcome outcome =
          assertThrows(
                  IsolateEndedException.class,
                  spins ? () -> service.spin(stop) : () -> service.sleep(stop))
              .outcome();
      assertInstanceOf(Outcome.Killed.class, outcome);
      isolate.close();
      assertEquals(interrupts, Thread.interrupted());
    }
  }

  @Test
  void anInterruptBeforeTheCallSparesTheIsolate() {
    Service service = open();
    Thread.currentThread().interrupt();
    assertThrows(CancellationException.class, service::fail);
    assertTrue(Thread.interrupted());
    assertEquals(1, service.churn(1));
  }

  @Test
  void exitEndsTheCall() {
    assertEnds(new Outcome.Exited(5), open()::exit);
  }

  @Test
  void aCallbackMayCloseTheIsolate() {
    Service service = open();
    assertThrows(IsolateEndedException.class, () -> service.spin(isolate::close));
  }

  @Test
  void closingWaitsForCallsUnderWay() throws Exception {
    for (int i = 0; i < 20; i++) {
      Service service = open();
      CountDownLatch calling = new CountDownLatch(3);
      try (ExecutorService pool = Executors.newFixedThreadPool(3)) {
        List<Future<?>> callers = new ArrayList<>();
        Runnable forEver =
            () ->
                IntStream.generate(() -> 20).peek(_ -> calling.countDown()).forEach(service::churn);
        for (int t = 0; t < 3; t++)
          callers.add(pool.submit(() -> assertThrows(IsolateEndedException.class, forEver::run)));
        calling.await();
        Thread.sleep(i);
        isolate.close();
        for (Future<?> caller : callers) caller.get();
      }
    }
  }

  @Test
  void copiesOfASnapshotStartFromItsStateAndShareNone() {
    String name = GuestService.class.getName();
    Settings settings = settings(Limits.builder());
    Consumer<Isolate> countTwice =
        prepared -> {
          Statics statics = prepared.statics(Statics.class, name);
          prepared.instantiate(Service.class, name).drain(statics::count, 2);
        };
    try (Snapshot snapshot = Guests.ENGINE.snapshot(settings, countTwice)) {
      for (int i = 0; i < 2; i++) {
        try (Isolate copy = snapshot.open(Settings.defaults())) {
          Statics statics = copy.statics(Statics.class, name);
          assertEquals(3, statics.count());
          assertEquals(4, copy.instantiate(Service.class, name).drain(statics::count, 1));
        }
      }
    }
  }

  @Test
  void aCopyAddsEntriesAfterTheSnapshotsClassPath() {
    try (Snapshot snapshot =
        Guests.ENGINE.preload(settings(Limits.builder()), GuestService.class.getName())) {
      Settings.Builder more = Settings.builder().classPath(Guests.PROGRAMS);
      assertEquals(
          "null 0 5050", snapshot.run(Program.mainClass("Witness"), more.build()).stdout());
      try (Isolate copy = snapshot.open(more.build())) {
        assertEquals(1, copy.statics(Statics.class, GuestService.class.getName()).count());
      }
      Settings shadowing = more.classPath(Guests.PROGRAMS, Guests.TEST_CLASSES).build();
      assertThrows(IllegalArgumentException.class, () -> snapshot.open(shadowing));
    }
  }

  @Test
  void aPreparationsExceptionReachesTheCaller() {
    Consumer<Isolate> failing =
        prepared -> prepared.instantiate(Service.class, GuestService.class.getName()).fail();
    assertThrows(
        GuestException.class, () -> Guests.ENGINE.snapshot(settings(Limits.builder()), failing));
  }

  private static void assertEnds(Outcome expected, Runnable call) {
    assertEquals(expected, assertThrows(IsolateEndedException.class, call::run).outcome());
  }
}
