package dev.belljar.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Prints results as a Markdown table, row by row. Ratios are Belljar's time over another's. */
final class Table {
  private final PrintStream out;
  private final List<Jvm> references;
  private final List<List<Double>> kernelRatios = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  Table(PrintStream out, List<Jvm> references) {
    this.out = out;
    this.references = references;
  }

  void printHeader() {
    List<String> cells = new ArrayList<>(List.of("Belljar ms"));
    references.forEach(jvm -> cells.addAll(List.of(jvm.name() + " ms", "ratio")));
    printRow("workload", cells);
    printRow("-".repeat(24), Collections.nCopies(cells.size(), "-".repeat(12) + ":"));
  }

  /** Adds a workload, given its result on Belljar and on each reference. */
  void add(Workload workload, Result belljar, List<Result> others) {
    if (!(belljar instanceof Result.Timed own)) {
      fail(workload, "Belljar: " + ((Result.Failed) belljar).reason());
      return;
    }
    List<Result.Timed> timed = new ArrayList<>();
    for (Result other : others) {
      String name = references.get(timed.size()).name();
      switch (other) {
        case Result.Failed(String reason) -> {
          fail(workload, name + ": " + reason);
          return;
        }
        case Result.Timed wrong when !wrong.checksum().equals(own.checksum()) -> {
          fail(
              workload,
              "checksum " + own.checksum() + " on Belljar, " + wrong.checksum() + " on " + name);
          return;
        }
        case Result.Timed same -> timed.add(same);
      }
    }
    if (workload.kind() == Workload.Kind.PROGRAM) {
      printTimes(workload.name() + ", first round", own, timed, Result.Timed::firstMillis);
    }
    List<Double> ratios = printTimes(workload.name(), own, timed, Result.Timed::bestMillis);
    if (workload.kind() == Workload.Kind.KERNEL) {
      kernelRatios.add(ratios);
    }
  }

  /** Prints the means and the faults, and returns whether there were no faults. */
  boolean finish() {
    if (!kernelRatios.isEmpty()) {
      List<String> cells = new ArrayList<>(List.of(""));
      for (int column = 0; column < references.size(); column++) {
        double logarithms = 0;
        for (List<Double> row : kernelRatios) {
          logarithms += Math.log(row.get(column));
        }
        cells.addAll(List.of("", number(Math.exp(logarithms / kernelRatios.size()))));
      }
      printRow("geometric mean of " + kernelRatios.size(), cells);
    }
    out.println();
    out.println(faults.isEmpty() ? "All checksums agree." : String.join("\n", faults));
    return faults.isEmpty();
  }

  private List<Double> printTimes(
      String name,
      Result.Timed own,
      List<Result.Timed> others,
      ToDoubleFunction<Result.Timed> time) {
    List<Double> ratios = new ArrayList<>();
    List<String> cells = new ArrayList<>(List.of(number(time.applyAsDouble(own))));
    for (Result.Timed other : others) {
      ratios.add(time.applyAsDouble(own) / time.applyAsDouble(other));
      cells.addAll(List.of(number(time.applyAsDouble(other)), number(ratios.getLast())));
    }
    printRow(name, cells);
    return ratios;
  }

  private void fail(Workload workload, String reason) {
    faults.add(workload.name() + ": " + reason);
    printRow(workload.name(), Collections.nCopies(1 + 2 * references.size(), "failed"));
  }

  private void printRow(String name, List<String> cells) {
    out.printf("| %-24s |", name);
    cells.forEach(cell -> out.printf(" %13s |", cell));
    out.println();
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value < 1 ? "%.3f" : value < 100 ? "%.2f" : "%.0f", value);
  }
}
