package dev.belljar.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench}. */
@Command(
    name = "bench",
    subcommands = {Isolates.class, Batches.class, Kills.class, Calls.class},
    sortOptions = false,
    description =
        "Times workloads on Belljar, HotSpot and java -Xint, one process at a time, and compares their checksums. Ratios are Belljar's best round over the other's.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  ./bench --seconds=2 Library start-up",
      "  ./bench --option=-Xint --seconds=1",
      "  ./bench isolates"
    })
public final class Bench implements Callable<Integer> {
  private final Path repository = Path.of(System.getProperty("repository.root", "."));

  @Parameters(paramLabel = "NAME", description = "Only workloads whose name contains one of these.")
  private List<String> filters = new ArrayList<>();

  @Option(
      names = "--workloads",
      paramLabel = "DIR",
      description = "The folder of workloads (default: benchmarks/workloads).")
  private Path folder = repository.resolve("benchmarks/workloads");

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "For how long each JVM repeats each workload (default: 5).")
  private double seconds = 5;

  @Option(
      names = "--option",
      paramLabel = "OPTION",
      description = "An option for belljar run. May be repeated.")
  private List<String> belljarOptions = new ArrayList<>();

  @Option(names = "--skip-interpreter", description = "Leave out java -Xint.")
  private boolean skipInterpreter;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  public static void main(String[] args) {
    CommandLine commandLine = new CommandLine(new Bench());
    commandLine.setExecutionExceptionHandler(
        (problem, command, parsed) -> {
          System.err.println("bench: " + problem.getMessage());
          return 1;
        });
    System.exit(commandLine.execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!(seconds >= 0 && seconds <= 86_400)) {
      throw new IllegalArgumentException("--seconds must be between 0 and 86400");
    }
    Path classes = Files.createTempDirectory("belljar-bench");
    try {
      List<Workload> workloads =
          WorkloadFolder.load(folder, classes).stream().filter(this::isWanted).toList();
      if (workloads.isEmpty()) {
        throw new IllegalArgumentException("no matching workload in " + folder);
      }
      return compare(workloads, classes) ? 0 : 1;
    } finally {
      try (Stream<Path> files = Files.walk(classes)) {
        for (Path file : files.toList().reversed()) {
          Files.delete(file);
        }
      }
    }
  }

  private boolean isWanted(Workload workload) {
    return filters.isEmpty() || filters.stream().anyMatch(workload.name()::contains);
  }

  private boolean compare(List<Workload> workloads, Path classes)
      throws IOException, InterruptedException {
    Jvm belljar = Jvm.belljar(repository, belljarOptions);
    List<Jvm> references =
        skipInterpreter ? List.of(Jvm.HOTSPOT) : List.of(Jvm.HOTSPOT, Jvm.HOTSPOT_INTERPRETER);
    System.out.printf(
        "JDK %s, %d cores, best round of %s s%n%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors(), seconds);
    Table table = new Table(System.out, references);
    table.printHeader();
    for (Workload workload : workloads) {
      List<Result> others = new ArrayList<>();
      for (Jvm reference : references) {
        others.add(workload.measure(reference, classes, seconds));
      }
      table.add(workload, workload.measure(belljar, classes, seconds), others);
    }
    return table.finish();
  }
}
