package dev.belljar.benchmarks.calls;

import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench calls}. */
@Command(name = "calls", description = "Times calls between host and guest, with JMH.")
public final class Calls implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "REGEX", description = "Only benchmarks that match.")
  private String pattern = "";

  @Override
  public Integer call() throws RunnerException {
    new Runner(
            new OptionsBuilder()
                .include("CallBenchmark.*(" + pattern + ")")
                .shouldFailOnError(true)
                .build())
        .run();
    return 0;
  }
}
