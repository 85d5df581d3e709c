package dev.belljar.benchmarks;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.Limits;
import dev.belljar.Outcome;
import dev.belljar.Program;
import dev.belljar.Result;
import dev.belljar.Settings;
import dev.belljar.benchmarks.inputs.Javac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** The command behind {@code ./bench kills}. */
@Command(
    name = "kills",
    description =
        "Measures how long after its limit each unruly guest has been killed and released.")
final class Kills implements Callable<Integer> {
  private static final Duration LIMIT = Duration.ofMillis(300);
  private static final int RUNS = 5;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path repository = Path.of(System.getProperty("repository.root", "."));
    Path classes = repository.resolve("benchmarks/target/kills");
    Path resources = repository.resolve("api/src/test/resources");
    Javac.compile(resources.resolve("guests/Unruly.java"), classes);
    List<String> busy = Files.readAllLines(resources.resolve("unruly/busy.txt"));
    List<String> stuck = Files.readAllLines(resources.resolve("unruly/stuck.txt"));
    try (Engine engine = Engine.create()) {
      for (String guest : Stream.concat(busy.stream(), stuck.stream()).toList()) {
        Limits.Builder limits = Limits.builder().heap(32 << 20);
        Settings settings =
            Settings.builder()
                .classPath(classes)
                .limits((busy.contains(guest) ? limits.cpu(LIMIT) : limits.time(LIMIT)).build())
                .build();
        double[] millis = new double[RUNS];
        for (int i = 0; i < RUNS; i++)
          millis[i] = lateness(engine.start(Program.mainClass("Unruly", guest), settings));
        Arrays.sort(millis);
        System.out.printf(
            "%-20s median %5.1f ms, worst %5.1f ms%n", guest, millis[RUNS / 2], millis[RUNS - 1]);
      }
    }
    return 0;
  }

  /** By how much the guest passed its limit, plus the wall time that closing took. */
  private static double lateness(Isolate isolate) throws InterruptedException {
    Result result = isolate.await();
    long ended = System.nanoTime();
    isolate.close();
    long closing = System.nanoTime() - ended;
    if (!(result.outcome() instanceof Outcome.Exceeded(Outcome.Limit limit)))
      throw new IllegalStateException("not killed: " + result);
    Duration used =
        limit == Outcome.Limit.CPU ? result.usage().cpuTime() : result.usage().wallTime();
    return (used.minus(LIMIT).toNanos() + closing) / 1e6;
  }
}
