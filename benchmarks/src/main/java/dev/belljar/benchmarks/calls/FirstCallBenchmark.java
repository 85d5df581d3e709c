package dev.belljar.benchmarks.calls;

import dev.belljar.Engine;
import dev.belljar.benchmarks.calls.CallBenchmark.Calculator;
import dev.belljar.benchmarks.calls.CallBenchmark.Row;
import java.net.URISyntaxException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The cost of each row in an isolate's first long stream. One row has loaded the classes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets up first.
public class FirstCallBenchmark {
  private static final int MILLION = 1_000_000;

  private final List<Row> samples = Row.samples();
  private final List<Row> million =
      IntStream.range(0, MILLION).mapToObj(i -> samples.get(i % samples.size())).toList();
  private final Engine engine = Engine.create();
  private Calculator calculator;

  @Setup(Level.Iteration)
  public void open() throws URISyntaxException {
    calculator = CallBenchmark.calculatorIn(engine);
    calculator.total(samples.stream().limit(1));
  }

  @TearDown
  public void close() {
    engine.close();
  }

  /** Neither the host nor the engine has compiled anything for it. */
  @Benchmark
  @Fork(3)
  @Warmup(iterations = 0)
  @Measurement(iterations = 1)
  @OperationsPerInvocation(MILLION)
  public double inNewProcess() {
    return calculator.total(million.stream());
  }

  @Benchmark
  @Fork(1)
  @Warmup(iterations = 100)
  @Measurement(iterations = 20)
  @OperationsPerInvocation(CallBenchmark.ROWS)
  public double inNewIsolate() {
    return calculator.total(samples.stream());
  }
}
