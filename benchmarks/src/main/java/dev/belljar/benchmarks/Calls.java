package dev.belljar.benchmarks;

import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;

/** The command behind {@code ./bench calls}. */
@Command(name = "calls", description = "Times calls between host and guest, with JMH.")
final class Calls implements Callable<Integer> {
  @Override
  public Integer call() throws RunnerException {
    new Runner(
            new OptionsBuilder()
                .include(CallBenchmark.class.getName())
                .shouldFailOnError(true)
                .build())
        .run();
    return 0;
  }
}
