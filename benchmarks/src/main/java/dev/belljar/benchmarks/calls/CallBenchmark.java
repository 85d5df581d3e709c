package dev.belljar.benchmarks.calls;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Settings;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The cost of warm calls between host and guest, with the default limits in force. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH calls open first.
public class CallBenchmark {
  /** The rows or elements of one call. */
  static final int ROWS = 10_000;

  /** What streams carry. */
  public record Row(long id, String name, double amount, int quantity) {
    static List<Row> samples() {
      return IntStream.range(0, ROWS)
          .mapToObj(i -> new Row(i, "customer-" + i, i * 0.25, i % 7))
          .toList();
    }
  }

  /** What the guest implements. */
  public interface Calculator {
    long add(int a, long b);

    String join(String a, String b);

    /** Null stands for the function that was last given. */
    int applyTo(@Nullable IntUnaryOperator function, int value);

    double total(Stream<Row> rows);

    Stream<Row> rows();

    int count(Map<String, String> entries);

    long last(long[] numbers);

    long[] numbers();
  }

  /** Runs in the guest. */
  public static final class Guest implements Calculator {
    private final List<Row> rows = Row.samples();
    private final long[] numbers = new long[ROWS];
    private @Nullable IntUnaryOperator kept;

    @Override
    public double total(Stream<Row> given) {
      return totalOf(given);
    }

    @Override
    public Stream<Row> rows() {
      return rows.stream();
    }

    @Override
    public int count(Map<String, String> entries) {
      return entries.size();
    }

    @Override
    public long last(long[] given) {
      return given[given.length - 1];
    }

    @Override
    public long[] numbers() {
      return numbers;
    }

    @Override
    public long add(int a, long b) {
      return a + b;
    }

    @Override
    public String join(String a, String b) {
      return a.concat(b);
    }

    @Override
    public int applyTo(@Nullable IntUnaryOperator function, int value) {
      if (function != null) kept = function;
      return Objects.requireNonNull(kept).applyAsInt(value);
    }
  }

  private final List<Row> rows = Row.samples();
  private final long[] numbers = new long[ROWS];
  private final Map<String, String> entries =
      Map.of("name", "Ada", "city", "London", "plan", "gold", "since", "1843");
  private Engine engine;
  private Calculator calculator;
  private int counter = 1000;

  static double totalOf(Stream<Row> rows) {
    return rows.mapToDouble(Row::amount).reduce(0, Double::sum);
  }

  static Calculator calculatorIn(Engine engine) throws URISyntaxException {
    Path classes = Path.of(Guest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Isolate isolate = engine.open(Settings.builder().classPath(classes).build());
    return isolate.instantiate(Calculator.class, Guest.class.getName());
  }

  @Setup
  public void open() throws URISyntaxException {
    engine = Engine.create();
    calculator = calculatorIn(engine);
    calculator.applyTo(value -> value + 1, 0);
  }

  @TearDown
  public void close() {
    engine.close();
  }

  @Benchmark
  public long primitives() {
    return calculator.add(counter++, 1L << 40);
  }

  @Benchmark
  @Fork(value = 1, jvmArgsPrepend = "-Djmh.executor=VIRTUAL")
  public long fromVirtualThread() {
    if (!Thread.currentThread().isVirtual()) throw new IllegalStateException("not virtual");
    return primitives();
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public double streamToGuest() {
    return calculator.total(rows.stream());
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public double streamToHost() {
    return totalOf(calculator.rows());
  }

  @Benchmark
  public int mapToGuest() {
    return calculator.count(entries);
  }

  @Benchmark
  public long arrayToGuest() {
    return calculator.last(numbers);
  }

  @Benchmark
  public long[] arrayToHost() {
    return calculator.numbers();
  }

  @Benchmark
  public long[] arrayWithinHost() {
    return numbers.clone();
  }

  @Benchmark
  public String strings() {
    return calculator.join("bell", "jar");
  }

  @Benchmark
  public int thereAndBack() {
    return calculator.applyTo(null, counter++);
  }
}
