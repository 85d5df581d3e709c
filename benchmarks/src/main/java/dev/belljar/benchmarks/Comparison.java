package dev.belljar.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Some workloads on some JVMs, of which the first is the oracle. */
record Comparison(List<Workload> workloads, List<Contender> contenders) {

  /** Runs one process at a time, and each workload on all JVMs before the next, to offset drift. */
  Table run(PrintStream out) throws IOException, InterruptedException {
    Table table = new Table(out, contenders.stream().map(Contender::jvm).toList());
    table.printHeader();
    for (Workload workload : workloads) {
      List<Result> results = new ArrayList<>();
      for (Contender contender : contenders) {
        results.add(workload.measure(contender.jvm(), contender.seconds()));
      }
      table.add(workload, results);
    }
    return table;
  }

  static String machine() {
    return "JDK %s (%s), %s cores, %s on %s."
        .formatted(
            Runtime.version(),
            System.getProperty("java.vendor"),
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"));
  }

  /** What a reader needs to know to repeat the figures. */
  String method() {
    String method = machine();
    if (workloads.stream().anyMatch(workload -> workload.kind() != Workload.Kind.START)) {
      method +=
          contenders.stream()
              .map(one -> plain(one.seconds()) + " s on " + one.jvm().name())
              .collect(joining(", ", "\nBest round of ", "."));
    }
    if (workloads.stream().anyMatch(workload -> workload.kind() == Workload.Kind.START)) {
      method +=
          "\nStart-up is the best of %s whole processes, or of those begun within %s s."
              .formatted(Workload.STARTS, Workload.TIME_FOR_STARTS.toSeconds());
    }
    return method;
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
