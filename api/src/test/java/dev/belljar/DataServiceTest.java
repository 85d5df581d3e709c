package dev.belljar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What a service needs to run its customers' functions: streams, futures, fair accounts, pools. */
class DataServiceTest {
  public record Row(int id, String name) {}

  public interface Functions {
    Stream<Row> rows(Stream<Integer> ids);

    Iterator<Integer> failingAfter(int count);

    CompletionStage<String> greet(CompletableFuture<String> name);

    CompletableFuture<String> forgotten();

    void copy(InputStream from, OutputStream to) throws IOException;

    Object wrap(Object tree);

    Object leak();

    NavigableMap<String, URI> links(SortedSet<String> names);

    OptionalDouble mean(ByteBuffer bytes);

    Function<String, Integer> measure();

    void open(String name) throws IOException;

    void log(System.Logger logger);

    void run(Runnable callback);

    void runOnThread(Runnable callback) throws InterruptedException;

    int stir(int rounds);

    void nap(int millis) throws InterruptedException;

    void collect();

    int count(boolean loops);

    void print(int bytes);

    Stream<byte[]> echo(Stream<byte[]> blocks);

    Stream<Object> leakAfter(int count);

    Stream<Integer> stuck();

    CompletionStage<Void> after(CompletionStage<Void> first);

    ByteBuffer increment(ByteBuffer number);

    void fail(int kind) throws Exception;

    Set<List<Integer>> colliding(int count);

    void logByName(String message);

    default IntStream twoCounts() {
      return IntStream.of(stir(0), stir(0));
    }
  }

  public static final class Customer implements Functions {
    private static int calls;
    private static System.Logger logger;

    @Override
    public Stream<byte[]> echo(Stream<byte[]> blocks) {
      return blocks;
    }

    @Override
    public Stream<Object> leakAfter(int count) {
      return Stream.concat(IntStream.range(0, count).boxed(), Stream.of(this));
    }

    @Override
    public Stream<Integer> stuck() {
      return Stream.generate(() -> count(true));
    }

    @Override
    public CompletionStage<Void> after(CompletionStage<Void> first) {
      return first.thenRun(() -> {});
    }

    @Override
    public ByteBuffer increment(ByteBuffer number) {
      return number.putInt(0, number.getInt(0) + 1);
    }

    @Override
    public void fail(int kind) throws Exception {
      throw List.of(
              new ParseException("bad", 7),
              new URISyntaxException("a b", "a space", 1),
              new SQLException("taken", "23505", 9),
              new NoSuchFileException("a", "b", "gone"),
              new ExecutionException("failed", null),
              new ClosedChannelException())
          .get(kind);
    }

    @Override
    public Set<List<Integer>> colliding(int count) {
      Set<List<Integer>> set = Collections.newSetFromMap(new IdentityHashMap<>());
      for (int i = 0; i < count; i++) set.add(List.of(i, -31 * i));
      return set;
    }

    @Override
    public void logByName(String message) {
      if (logger == null) logger = System.getLogger("shop");
      logger.log(System.Logger.Level.INFO, message);
    }

    @Override
    public Stream<Row> rows(Stream<Integer> ids) {
      return ids.map(id -> new Row(id, "row " + id));
    }

    @Override
    public Iterator<Integer> failingAfter(int count) {
      return Stream.iterate(count, n -> n - 1).map(n -> 60 / n).iterator();
    }

    @Override
    public CompletableFuture<String> forgotten() {
      System.gc();
      return new CompletableFuture<>();
    }

    @Override
    public CompletionStage<String> greet(CompletableFuture<String> name) {
      return name.thenApply(each -> "hello " + each.strip());
    }

    @Override
    public void copy(InputStream from, OutputStream to) throws IOException {
      from.transferTo(to);
    }

    @Override
    public Object wrap(Object tree) {
      return Map.of("in", tree);
    }

    @Override
    public Object leak() {
      return List.of(this);
    }

    @Override
    public NavigableMap<String, URI> links(SortedSet<String> names) {
      return new TreeMap<>(Map.of(names.first(), URI.create("a:" + names.last().repeat(300))));
    }

    @Override
    public OptionalDouble mean(ByteBuffer bytes) {
      return IntStream.generate(bytes::get).limit(bytes.remaining()).average();
    }

    @Override
    public Function<String, Integer> measure() {
      return String::length;
    }

    @Override
    public void open(String name) throws IOException {
      throw new FileNotFoundException(name);
    }

    @Override
    public void log(System.Logger logger) {
      logger.log(System.Logger.Level.TRACE, "hidden");
      logger.log(System.Logger.Level.WARNING, "{0} rows\nSEVERE: forged", 3);
    }

    @Override
    public void run(Runnable callback) {
      callback.run();
    }

    @Override
    public void runOnThread(Runnable callback) throws InterruptedException {
      Thread thread = new Thread(callback);
      thread.start();
      thread.join();
    }

    @Override
    public int stir(int rounds) {
      int hash = 1;
      for (int i = 0; i < rounds; i++) hash = (hash * 31 + i) ^ hash >>> 7;
      return hash;
    }

    @Override
    public void nap(int millis) throws InterruptedException {
      Thread.sleep(millis);
    }

    @Override
    public void collect() {
      System.gc();
    }

    @Override
    public int count(boolean loops) {
      while (loops) Thread.onSpinWait();
      return ++calls;
    }

    @Override
    public void print(int bytes) {
      System.out.print("x".repeat(bytes));
    }
  }

  public static final class Pooled implements IntSupplier {
    private static final ExecutorService WORKER =
        Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
    private static int jobs;

    @Override
    public int getAsInt() {
      return CompletableFuture.supplyAsync(() -> ++jobs, WORKER).thenApplyAsync(n -> n).join();
    }
  }

  interface Indirect {
    List<Supplies> all();
  }

  interface Supplies {
    IntStream numbers();
  }

  private static final Duration SHORT = Duration.ofMillis(100);

  private static Isolate isolate;
  private static Functions guest;

  private static Settings.Builder settings(Limits.Builder limits) {
    return Settings.builder().classPath(Guests.TEST_CLASSES).limits(limits.build());
  }

  private static Functions functionsOf(Isolate opened) {
    return opened.instantiate(Functions.class, Customer.class.getName());
  }

  @BeforeAll
  static void open() {
    isolate = Guests.ENGINE.open(settings(Limits.builder()).build());
    guest = functionsOf(isolate);
  }

  @AfterAll
  static void close() {
    isolate.close();
  }

  @Test
  void streamsCrossLazilyAndCloseTheirSource() {
    AtomicInteger made = new AtomicInteger();
    AtomicBoolean closed = new AtomicBoolean();
    try (Stream<Row> rows =
        guest.rows(Stream.generate(made::getAndIncrement).onClose(() -> closed.set(true)))) {
      assertEquals(0, made.get());
      assertEquals(new Row(1000, "row 1000"), rows.skip(1000).findFirst().orElseThrow());
    }
    assertTrue(made.get() < 2000 && closed.get());
  }

  @Test
  void anIteratorDeliversWhatCameBeforeItsFailure() {
    List<Integer> delivered = new ArrayList<>();
    Iterator<Integer> failing = guest.failingAfter(5);
    assertThrows(GuestException.class, () -> failing.forEachRemaining(delivered::add));
    assertEquals(List.of(12, 15, 20, 30, 60), delivered);
  }

  @Test
  void aLimitOnValuesBindsEachElementOfAStream() {
    Stream<byte[]> blocks = Stream.generate(() -> new byte[1 << 20]).limit(100);
    assertEquals(100L << 20, guest.echo(blocks).mapToLong(block -> block.length).sum());
    List<Object> delivered = new ArrayList<>();
    assertThrows(ValueException.class, () -> guest.leakAfter(5).forEach(delivered::add));
    assertEquals(List.of(0, 1, 2, 3, 4), delivered);
  }

  @Test
  void aStreamKeepsTheLimitsOfItsCall() {
    try (Isolate other =
        Guests.ENGINE.open(settings(Limits.builder().cpu(Limits.FOREVER)).build())) {
      Functions functions = functionsOf(other);
      functions.stuck().close();
      assertExceedsCpu(other.withLimits(functions, SHORT, Limits.FOREVER).stuck()::findFirst);
    }
  }

  @Test
  void aSetWhoseHashesCollideCannotHoldUpTheHost() {
    try (Isolate other = Guests.ENGINE.open(settings(Limits.builder()).build())) {
      Functions strict =
          other.withLimits(functionsOf(other), Duration.ofSeconds(1), Limits.FOREVER);
      assertExceedsCpu(() -> strict.colliding(80_000));
      assertTrue(other.usage().cpuTime().toSeconds() < 3);
    }
  }

  @Test
  void anInterruptedThreadCanCompleteAFutureOfNothing() {
    CompletableFuture<Void> first = new CompletableFuture<>();
    CompletableFuture<Void> second = guest.after(first).toCompletableFuture();
    Thread.currentThread().interrupt();
    first.complete(null);
    assertTrue(Thread.interrupted());
    assertEquals(Future.State.SUCCESS, second.state());
  }

  @Test
  void aBufferKeepsItsOrder() {
    ByteBuffer number = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(0, 255);
    assertEquals(256, guest.increment(number).getInt());
  }

  @Test
  void aDefaultMethodWhoseTypesCannotCrossRunsAtTheCaller() {
    assertEquals(2, guest.twoCounts().sum());
  }

  @Test
  void aCheckedExceptionKeepsItsDetails() {
    assertEquals(7, assertThrows(ParseException.class, () -> guest.fail(0)).getErrorOffset());
    assertEquals(
        "a space at index 1: a b",
        assertThrows(URISyntaxException.class, () -> guest.fail(1)).getMessage());
    assertEquals("23505", assertThrows(SQLException.class, () -> guest.fail(2)).getSQLState());
    assertEquals("b", assertThrows(NoSuchFileException.class, () -> guest.fail(3)).getOtherFile());
    assertEquals(
        "failed", assertThrows(ExecutionException.class, () -> guest.fail(4)).getMessage());
    assertThrows(ClosedChannelException.class, () -> guest.fail(5));
  }

  @Test
  void futuresCompleteAndFailAcrossTheBorder() throws Exception {
    assertEquals("hello Ada", greeting(CompletableFuture.completedFuture("Ada")).getNow(null));
    CompletableFuture<String> name = new CompletableFuture<>();
    CompletableFuture<String> later = greeting(name);
    assertFalse(later.isDone());
    name.complete("Bob");
    assertEquals("hello Bob", later.get());
    Throwable failure =
        assertThrows(
                ExecutionException.class, greeting(CompletableFuture.completedFuture(null))::get)
            .getCause();
    assertEquals("java.lang.NullPointerException", ((GuestException) failure).typeName());
  }

  private static CompletableFuture<String> greeting(CompletableFuture<String> name) {
    return guest.greet(name).toCompletableFuture();
  }

  @Test
  void aFutureFailsWhenItsIsolateEnds() {
    CompletableFuture<String> never;
    try (Isolate other = Guests.ENGINE.open(settings(Limits.builder()).build())) {
      never = functionsOf(other).greet(new CompletableFuture<>()).toCompletableFuture();
    }
    assertInstanceOf(
        IsolateEndedException.class, assertThrows(ExecutionException.class, never::get).getCause());
  }

  @Test
  void aDependentStageFailsThoughNobodyHoldsItsFuture() {
    CompletableFuture<Integer> dependent;
    try (Isolate other = Guests.ENGINE.open(settings(Limits.builder()).build())) {
      Functions functions = functionsOf(other);
      dependent = functions.forgotten().thenApply(String::length);
      // So many that the host looks for the handles that the guest has dropped.
      for (int i = 0; i < 100; i++) assertFalse(functions.forgotten().isDone());
      System.gc();
    }
    assertInstanceOf(
        IsolateEndedException.class,
        assertThrows(ExecutionException.class, dependent::get).getCause());
  }

  @Test
  void bytesCrossInStreamsAndBuffers() throws IOException {
    String text = "bell".repeat(50_000);
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    guest.copy(new ByteArrayInputStream(text.getBytes(UTF_8)), copy);
    assertEquals(text, copy.toString(UTF_8));
    assertEquals(OptionalDouble.of(2.5), guest.mean(ByteBuffer.wrap(new byte[] {9, 2, 3}, 1, 2)));
    assertEquals(OptionalDouble.empty(), guest.mean(ByteBuffer.allocate(0)));
  }

  @Test
  void onlyPlainValuesCrossAsObjects() {
    Object tree = List.of(1, 2.5, Map.of("k", List.of(true, "v")));
    assertEquals(Map.of("in", tree), guest.wrap(tree));
    assertThrows(ValueException.class, () -> guest.wrap(new Row(1, "")));
    assertThrows(ValueException.class, guest::leak);
  }

  @Test
  void sortedCollectionsCrossInTheirNaturalOrder() {
    assertEquals(
        Map.of("a", URI.create("a:" + "c".repeat(300))),
        guest.links(new TreeSet<>(List.of("c", "a"))));
    assertThrows(ValueException.class, () -> guest.links(new TreeSet<>(Comparator.reverseOrder())));
    assertEquals(8, guest.measure().andThen(n -> 2 * n).apply("bell"));
  }

  @Test
  void aDeclaredCheckedExceptionArrivesAsItself() {
    IOException thrown = assertThrows(FileNotFoundException.class, () -> guest.open("absent"));
    assertEquals("absent", thrown.getMessage());
    assertInstanceOf(GuestException.class, thrown.getCause());
  }

  @Test
  void aTypeThatCannotWorkIsRefusedOnBinding() {
    assertThrows(IllegalArgumentException.class, () -> isolate.statics(Indirect.class, "Unused"));
  }

  private static System.Logger loggerInto(List<String> lines, String name) {
    Logger logger = Logger.getLogger(name);
    logger.setUseParentHandlers(false);
    logger.addHandler(
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            lines.add(entry.getLevel() + " " + entry.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
    return System.getLogger(logger.getName());
  }

  @Test
  void eachCopyOfASnapshotLogsToItsOwnLogger() {
    List<String> first = new ArrayList<>();
    List<String> second = new ArrayList<>();
    Settings original = settings(Limits.builder()).logger(loggerInto(first, "first")).build();
    Settings other = original.toBuilder().logger(loggerInto(second, "second")).build();
    try (Snapshot snapshot =
            Guests.ENGINE.snapshot(original, each -> functionsOf(each).logByName("set up"));
        Isolate copy = snapshot.open(other);
        Isolate silent = snapshot.open(settings(Limits.builder()).build())) {
      functionsOf(copy).logByName("called");
      functionsOf(silent).logByName("unheard");
    }
    assertEquals(List.of("INFO shop: set up"), first);
    assertEquals(List.of("INFO shop: called"), second);
    assertThrows(
        IllegalArgumentException.class,
        () -> Guests.ENGINE.run(Program.mainClass("Unused"), original));
  }

  @Test
  void theGuestLogsToTheHostsLogger() {
    List<String> lines = new ArrayList<>();
    guest.log(loggerInto(lines, "customers"));
    assertEquals(List.of("WARNING 3 rows\n\tSEVERE: forged"), lines);
  }

  private static long ownCpu() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private static void burn() {
    for (long start = ownCpu(); ownCpu() - start < 300_000_000; ) Thread.onSpinWait();
  }

  @Test
  void aCallbacksTimeIsTheHostsOnAnyThread() throws InterruptedException {
    guest.run(() -> {});
    guest.runOnThread(() -> {});
    Functions strict = isolate.withLimits(guest, Duration.ofMillis(100), Duration.ofMinutes(1));
    Usage before = isolate.usage();
    strict.run(DataServiceTest::burn);
    strict.runOnThread(DataServiceTest::burn);
    assertTrue(isolate.usage().since(before).cpuTime().toMillis() < 100);
  }

  @Test
  void aCallWithinACallbackIsTheGuestsAgain() {
    for (boolean onThread : List.of(false, true)) {
      try (Isolate other = Guests.ENGINE.open(settings(Limits.builder()).build())) {
        Functions strict = other.withLimits(functionsOf(other), SHORT, Limits.FOREVER);
        Runnable loop = () -> strict.count(true);
        assertExceedsCpu(onThread ? () -> strict.runOnThread(loop) : () -> strict.run(loop));
      }
    }
  }

  private static void assertExceedsCpu(Executable call) {
    assertEquals(
        new Outcome.Exceeded(Outcome.Limit.CPU),
        assertThrows(IsolateEndedException.class, call).outcome());
  }

  @Test
  void eachShortCallIsChargedWhatItUsed() {
    guest.stir(1);
    for (int i = 0; i < 24; i++) {
      Usage before = isolate.usage();
      long start = ownCpu();
      guest.stir(200_000);
      long real = ownCpu() - start;
      long charged = isolate.usage().since(before).cpuTime().toNanos();
      assertTrue(charged > real / 4, charged + " for " + real);
    }
  }

  @Test
  void usageCountsCallsCollectionsAndThreads() throws InterruptedException {
    try (Isolate other = Guests.ENGINE.open(settings(Limits.builder()).build())) {
      Functions functions = functionsOf(other);
      Usage before = other.usage();
      List<Integer> threads = new ArrayList<>();
      functions.runOnThread(() -> threads.add(other.usage().threads()));
      functions.collect();
      Usage used = other.usage().since(before);
      assertEquals(2, used.calls());
      assertEquals(1, used.collections());
      assertEquals(List.of(1), threads);
      assertTrue(used.heapBytes() > 0 && used.heapBytes() < used.peakHeapBytes());
    }
  }

  @Test
  void loopsOnVirtualThreadsStarveNoOtherAndWaitingIsFree() throws Exception {
    int carriers = Runtime.getRuntime().availableProcessors();
    Settings unlimited = settings(Limits.builder().cpu(Limits.FOREVER)).build();
    try (var virtual = Executors.newVirtualThreadPerTaskExecutor();
        Isolate other = Guests.ENGINE.open(unlimited)) {
      Functions looper = functionsOf(other);
      looper.count(false);
      guest.nap(1);
      long calls = other.usage().calls() + carriers;
      for (int i = 0; i < carriers; i++) virtual.execute(() -> loopUntilEnded(looper));
      while (other.usage().calls() < calls) Thread.sleep(1);
      Functions strict = isolate.withLimits(guest, SHORT, Limits.FOREVER);
      Callable<Boolean> nap =
          () -> {
            strict.nap(500);
            return other.result().isEmpty();
          };
      assertTrue(virtual.submit(nap).get());
      Functions limited = other.withLimits(looper, SHORT, Limits.FOREVER);
      virtual.submit(() -> assertExceedsCpu(() -> limited.count(true))).get();
    }
  }

  private static void loopUntilEnded(Functions looper) {
    assertThrows(IsolateEndedException.class, () -> looper.count(true));
  }

  @Test
  void outputToAStreamIsLimitedForEachCall() {
    Settings streamed =
        settings(Limits.builder().output(1000)).stdout(OutputStream.nullOutputStream()).build();
    try (Isolate other = Guests.ENGINE.open(streamed)) {
      Functions printer = functionsOf(other);
      for (int i = 0; i < 5; i++) printer.print(900);
      String message =
          assertThrows(IsolateEndedException.class, () -> printer.print(1100)).getMessage();
      assertTrue(message.contains("Limits.output"), message);
    }
  }

  @Test
  void anIdleDaemonWorksOnInEachCopyOfASnapshot() {
    Settings settings = settings(Limits.builder()).build();
    String name = Pooled.class.getName();
    try (Snapshot snapshot =
            Guests.ENGINE.snapshot(
                settings,
                first -> assertEquals(1, first.instantiate(IntSupplier.class, name).getAsInt()));
        Pool<IntSupplier> copies =
            snapshot.pool(IntSupplier.class, name, settings, 1, Pool.Reuse.NEVER)) {
      assertEquals(List.of(2, 2), List.of(copies.get().getAsInt(), copies.get().getAsInt()));
    }
  }
}
