package dev.belljar.benchmarks;

import dev.belljar.Engine;
import dev.belljar.Settings;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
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
  /** What the guest implements. */
  public interface Calculator {
    long add(int a, long b);

    String join(String a, String b);

    /** Null stands for the function that was last given. */
    int applyTo(@Nullable IntUnaryOperator function, int value);
  }

  /** Runs in the guest. */
  public static final class Guest implements Calculator {
    private @Nullable IntUnaryOperator kept;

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

  private Engine engine;
  private Calculator calculator;
  private int counter = 1000;

  @Setup
  public void open() throws java.net.URISyntaxException {
    Path classes = Path.of(Guest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    engine = Engine.create();
    calculator =
        engine
            .open(Settings.builder().classPath(classes).build())
            .instantiate(Calculator.class, Guest.class.getName());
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
  public String strings() {
    return calculator.join("bell", "jar");
  }

  @Benchmark
  public int thereAndBack() {
    return calculator.applyTo(null, counter++);
  }
}
