package dev.belljar.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * Results as a Markdown table, which is printed row by row and kept. The first JVM is the oracle:
 * the others must give its checksum, and their ratios are multiples of its time.
 */
final class Table {
  /** The milliseconds of each JVM: NaN where it failed, so that no ratio or mean hides that. */
  record Row(String name, List<Double> millis) {
    double ratio(int jvm) {
      return millis.get(jvm) / millis.getFirst();
    }
  }

  private final PrintStream out;
  private final List<Jvm> jvms;
  private final StringBuilder markdown = new StringBuilder();
  private final List<Row> rows = new ArrayList<>();
  private final List<Row> kernels = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  Table(PrintStream out, List<Jvm> jvms) {
    this.out = out;
    this.jvms = jvms;
  }

  List<Jvm> jvms() {
    return jvms;
  }

  List<Row> rows() {
    return rows;
  }

  String markdown() {
    return markdown.toString();
  }

  void printHeader() {
    List<String> cells = new ArrayList<>(List.of(jvms.getFirst().name() + " ms"));
    jvms.stream().skip(1).forEach(jvm -> cells.addAll(List.of(jvm.name() + " ms", "ratio")));
    printRow("workload", cells);
    printRow("-".repeat(24), Collections.nCopies(cells.size(), "-".repeat(12) + ":"));
  }

  /** Adds a workload, given its result on each JVM. */
  void add(Workload workload, List<Result> results) {
    List<Result> checked = new ArrayList<>();
    for (Result result : results) {
      Jvm jvm = jvms.get(checked.size());
      checked.add(check(result, results.getFirst()));
      if (checked.getLast() instanceof Result.Failed(String reason)) {
        faults.add(workload.name() + " on " + jvm.name() + ": " + reason);
      }
    }
    String name = workload.name();
    if (workload.kind() == Workload.Kind.PROGRAM) {
      addRow(name + ", first round", checked, Result.Timed::firstMillis);
      name += ", best round";
    }
    addRow(name, checked, Result.Timed::bestMillis);
    if (workload.kind() == Workload.Kind.KERNEL) {
      kernels.add(rows.getLast());
    }
  }

  /** Prints the means and the faults, and returns whether there were no faults. */
  boolean finish() {
    if (!kernels.isEmpty()) {
      List<String> cells = new ArrayList<>(List.of(""));
      for (int jvm = 1; jvm < jvms.size(); jvm++) {
        double logarithms = 0;
        for (Row row : kernels) {
          logarithms += Math.log(row.ratio(jvm));
        }
        cells.addAll(List.of("", number(Math.exp(logarithms / kernels.size()))));
      }
      printRow("geometric mean of " + kernels.size(), cells);
    }
    out.println();
    out.println(faults.isEmpty() ? "All checksums agree." : String.join("\n", faults));
    return faults.isEmpty();
  }

  private static Result check(Result result, Result oracle) {
    if (!(result instanceof Result.Timed own)) {
      return result;
    }
    if (!(oracle instanceof Result.Timed expected)) {
      return new Result.Failed("no checksum to compare with");
    }
    return own.checksum().equals(expected.checksum())
        ? own
        : new Result.Failed("checksum " + own.checksum() + " instead of " + expected.checksum());
  }

  private void addRow(String name, List<Result> results, ToDoubleFunction<Result.Timed> time) {
    Row row =
        new Row(
            name,
            results.stream()
                .map(one -> one instanceof Result.Timed t ? time.applyAsDouble(t) : Double.NaN)
                .toList());
    rows.add(row);
    List<String> cells = new ArrayList<>(List.of(number(row.millis().getFirst())));
    for (int jvm = 1; jvm < jvms.size(); jvm++) {
      cells.addAll(List.of(number(row.millis().get(jvm)), number(row.ratio(jvm))));
    }
    printRow(name, cells);
  }

  private void printRow(String name, List<String> cells) {
    StringBuilder line = new StringBuilder("| %-24s |".formatted(name));
    cells.forEach(cell -> line.append(" %13s |".formatted(cell)));
    out.println(line);
    markdown.append(line).append('\n');
  }

  private static String number(double value) {
    return Double.isNaN(value)
        ? "failed"
        : String.format(Locale.ROOT, value < 1 ? "%.3f" : value < 100 ? "%.2f" : "%.0f", value);
  }
}
