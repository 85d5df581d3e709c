package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Javac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jfree.data.category.DefaultCategoryDataset;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code ./bench collectors}. */
@Command(
    name = "collectors",
    description =
        "Runs a store of small objects, which requests keep replacing, under each collector and under HotSpot's G1.")
final class GarbageCollectors implements Callable<Integer> {
  static final String STALL = "Longest stall";

  private static final String SECTION = "collectors";
  private static final String GOAL = "-XX:MaxGCPauseMillis=50";
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** So many requests for each MiB replace the store two and a half times. */
  private static final double MILLIONS_PER_MEBIBYTE = 15.0 / 1024;

  private record Run(String name, String checksum, double millis, double stall, String log) {}

  private record Pause(double uptime, double millis) {}

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path classes = repository.resolve("benchmarks/target/collectors");
  private final StringBuilder table = new StringBuilder();

  @Option(
      names = "--live",
      paramLabel = "MIB",
      description = "The size of the store (default: 1024). The heap is 2.5 times as large.")
  private int mebibytes = 1024;

  @Option(names = "--write", description = "Write the table and chart into docs/performance.md.")
  private boolean write;

  @Override
  public Integer call() throws IOException, InterruptedException, Jvm.Failure {
    if (mebibytes < 40) throw new IllegalArgumentException("--live must be at least 40");
    Page page = new Page(repository.resolve("docs/performance.md"));
    if (write) page.require(SECTION);
    Javac.compile(repository.resolve("benchmarks/collectors/Store.java"), classes);

    print(
        "| Collector | Total, s | Longest stall, ms | Minor pauses | Median, ms | Full pauses | Requested one, ms |");
    print("|---|--:|--:|--:|--:|--:|--:|");
    Jvm belljar = Jvm.belljar(repository, List.of());
    Run oracle = run("HotSpot's G1", Jvm.HOTSPOT, mebibytes, "-XX:+UseG1GC", GOAL);
    List<Run> runs =
        List.of(
            run("G1", belljar, mebibytes, "-XX:+UseG1GC", GOAL),
            run("CMS", belljar, mebibytes, "-XX:+UseConcMarkSweepGC", GOAL),
            run("Parallel", belljar, mebibytes, "-XX:+UseParallelGC"),
            run("ParNew", belljar, mebibytes, "-XX:+UseParNewGC"),
            run("Serial", belljar, mebibytes, "-XX:+UseSerialGC"));
    run("G1, a tenth of the store and heap", belljar, mebibytes / 10, "-XX:+UseG1GC", GOAL);

    DefaultCategoryDataset ratios = new DefaultCategoryDataset();
    for (Run run : runs) {
      if (!run.checksum.equals(oracle.checksum))
        throw new Jvm.Failure(run.name + " has the checksum " + run.checksum + ", not HotSpot's");
      ratios.addValue(run.millis / oracle.millis, "Total time", run.name);
      ratios.addValue(run.stall / oracle.stall, STALL, run.name);
    }
    if (write) {
      String method =
          "%s\nOne run each, with %d MiB live. CMS and G1 have `%s`."
              .formatted(Comparison.machine(), mebibytes, GOAL);
      page.write(
          SECTION,
          method,
          table.toString(),
          Chart.svg(ratios, "Multiple of HotSpot's G1 (less is better)"));
    }
    return 0;
  }

  private Run run(String name, Jvm jvm, int live, String... options)
      throws IOException, InterruptedException, Jvm.Failure {
    Path log = classes.resolve("gc.log");
    Files.deleteIfExists(log);
    List<String> words = new ArrayList<>(List.of(options));
    words.addAll(List.of("-Xmx" + live * 5 / 2 + "m", "-Xlog:gc:" + log, "Store"));
    words.addAll(List.of(Integer.toString(live), Double.toString(live * MILLIONS_PER_MEBIBYTE)));
    String[] printed = jvm.run(classes, words, PATIENCE).text().split(" ", -1);
    Run run =
        new Run(
            name,
            printed[1],
            Double.parseDouble(printed[2]),
            Double.parseDouble(printed[3]),
            Files.readString(log));
    List<Pause> minor = pauses("Young", run.log);
    List<Pause> full = pauses("Full", run.log);
    print(
        String.format(
            Locale.ROOT,
            "| %s | %.1f | %.0f | %d | %.0f | %d | %.0f |",
            name,
            run.millis / 1000,
            run.stall,
            minor.size(),
            medianOfLaterHalf(minor),
            full.size() - 1,
            full.getLast().millis));
    return run;
  }

  private static List<Pause> pauses(String kind, String log) {
    return Pattern.compile("\\[([\\d.]+)s].* Pause " + kind + " .* ([\\d.]+)ms")
        .matcher(log)
        .results()
        .map(
            line -> new Pause(Double.parseDouble(line.group(1)), Double.parseDouble(line.group(2))))
        .toList();
  }

  /** Each collector grows its eden at another pace, so early pauses are not alike. */
  private static double medianOfLaterHalf(List<Pause> pauses) {
    double half = pauses.getLast().uptime / 2;
    double[] millis =
        pauses.stream()
            .filter(each -> each.uptime >= half)
            .mapToDouble(Pause::millis)
            .sorted()
            .toArray();
    return millis[millis.length / 2];
  }

  private void print(String row) {
    System.out.println(row);
    table.append(row).append('\n');
  }
}
