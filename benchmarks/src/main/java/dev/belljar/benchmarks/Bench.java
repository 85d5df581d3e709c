package dev.belljar.benchmarks;

import dev.belljar.benchmarks.Contender.Role;
import dev.belljar.benchmarks.calls.Calls;
import dev.belljar.benchmarks.calls.Turns;
import dev.belljar.benchmarks.inputs.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench}. */
@Command(
    name = "bench",
    subcommands = {
      Isolates.class,
      Programs.class,
      Endurance.class,
      Batches.class,
      Grading.class,
      Contest.class,
      Verdicts.class,
      GarbageCollectors.class,
      Kills.class,
      Reports.class,
      Calls.class,
      Turns.class,
      Transfers.class
    },
    sortOptions = false,
    description =
        "Times workloads on Belljar, HotSpot and java -Xint, one process at a time, and compares their checksums. Ratios are multiples of HotSpot's time.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  ./bench --seconds=2 Library start-up",
      "  ./bench --write --set=libraries,javac",
      "  ./bench --option=-Xint --seconds=1",
      "  ./bench isolates"
    })
public final class Bench implements Callable<Integer> {
  private final Path repository = Path.of(System.getProperty("repository.root", "."));

  @Parameters(paramLabel = "NAME", description = "Only workloads whose name contains one of these.")
  private List<String> filters = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "SET",
      split = ",",
      description =
          "kernels, libraries, held-out, javac or start-up (default: all, but held-out only with --write).")
  private List<String> setNames = new ArrayList<>();

  @Option(
      names = "--write",
      description = "Write each set's table and chart into docs/performance.md.")
  private boolean write;

  @Option(
      names = "--workloads",
      paramLabel = "DIR",
      description = "A folder of workloads to run instead of the sets.")
  private @Nullable Path folder;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description =
          "For how long each workload is repeated (default: 5, and 90 for the set javac). java -Xint gets at most 1, and Espresso at least 60.")
  private @Nullable Double seconds;

  @Option(
      names = "--seconds-on",
      paramLabel = "JVM=S",
      split = ",",
      description = "Another time for hotspot, belljar, library, xint or espresso.")
  private Map<Role, Double> secondsOn = new EnumMap<>(Role.class);

  @Option(
      names = "--option",
      paramLabel = "OPTION",
      description = "An option for belljar run. May be repeated.")
  private List<String> belljarOptions = new ArrayList<>();

  @Option(names = "--skip-interpreter", description = "Leave out java -Xint.")
  private boolean skipInterpreter;

  @Option(
      names = "--library",
      description = "Add Belljar's library, in a JVM without tuning flags.")
  private boolean library;

  @Option(names = "--fuel", description = "Only compare Belljar with and without counting fuel.")
  private boolean fuel;

  @Option(names = "--debugger", description = "Only compare Belljar with and without a debugger.")
  private boolean debugger;

  @Option(names = "--espresso", description = "Add Espresso, which Maven first fetches (450 MiB).")
  private boolean espresso;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    CommandLine commandLine = new CommandLine(new Bench());
    commandLine.setCaseInsensitiveEnumValuesAllowed(true);
    commandLine.setExecutionExceptionHandler(
        (problem, command, parsed) -> {
          System.err.println("bench: " + problem.getMessage());
          return 1;
        });
    System.exit(commandLine.execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    Page page = new Page(repository.resolve("docs/performance.md"));
    List<WorkloadSet> sets = chosenSets();
    if (write) {
      for (WorkloadSet set : sets) {
        page.require(set.name());
      }
    }
    try (Scratch temporary = Scratch.create()) {
      Path scratch = temporary.path();
      boolean agreed = true;
      for (Map.Entry<WorkloadSet, List<Workload>> chosen : choose(sets, scratch).entrySet()) {
        WorkloadSet set = chosen.getKey();
        Comparison comparison = new Comparison(chosen.getValue(), contenders(set, scratch));
        System.out.printf("%n## %s%n%n%s%n%n", set.name(), comparison.method());
        Table table = comparison.run(System.out);
        agreed &= table.finish();
        if (write) {
          page.write(set.name(), comparison.method(), table);
        }
      }
      return agreed ? 0 : 1;
    }
  }

  private void checkOptions() {
    if (Stream.concat(Stream.ofNullable(seconds), secondsOn.values().stream())
        .anyMatch(time -> !(time >= 0 && time <= 86_400))) {
      throw new IllegalArgumentException("seconds must be between 0 and 86400");
    }
    if (folder != null && !setNames.isEmpty()) {
      throw new IllegalArgumentException("give --set or --workloads, not both");
    }
    if (write
        && (folder != null
            || fuel
            || debugger
            || !filters.isEmpty()
            || !belljarOptions.isEmpty())) {
      throw new IllegalArgumentException(
          "--write records whole sets on Belljar as it ships: leave out names, --workloads, --fuel, --debugger and --option");
    }
  }

  private List<WorkloadSet> chosenSets() {
    if (folder != null) {
      return List.of(WorkloadSet.wholeFolder(folder.toString(), folder.toAbsolutePath()));
    }
    if (!setNames.isEmpty()) {
      return setNames.stream().map(WorkloadSet::named).toList();
    }
    // The held-out set stays out of everyday runs, so that nobody tunes to it.
    return WorkloadSet.ALL.stream().filter(set -> write || set != WorkloadSet.HELD_OUT).toList();
  }

  /** Compiles each folder once, and keeps the sets in which the names leave something. */
  private Map<WorkloadSet, List<Workload>> choose(List<WorkloadSet> sets, Path scratch)
      throws IOException, InterruptedException {
    Map<Path, List<Workload>> folders = new HashMap<>();
    Map<WorkloadSet, List<Workload>> chosen = new LinkedHashMap<>();
    for (WorkloadSet set : sets) {
      List<Workload> all = folders.get(set.folder());
      if (all == null) {
        Path classes = Files.createTempDirectory(scratch, "classes");
        all = WorkloadFolder.load(repository.resolve(set.folder()), repository, classes);
        folders.put(set.folder(), all);
      }
      List<Workload> wanted = all.stream().filter(set.members()).filter(this::isWanted).toList();
      if (!wanted.isEmpty()) {
        chosen.put(set, wanted);
      }
    }
    String where = " in " + sets.stream().map(WorkloadSet::name).toList();
    for (String word : filters) {
      if (chosen.values().stream().flatMap(List::stream).noneMatch(one -> one.matches(word))) {
        throw new IllegalArgumentException("no workload matches " + word + where);
      }
    }
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException("no workload" + where);
    }
    return chosen;
  }

  private boolean isWanted(Workload workload) {
    return filters.isEmpty() || filters.stream().anyMatch(workload::matches);
  }

  private List<Contender> contenders(WorkloadSet set, Path scratch)
      throws IOException, InterruptedException {
    double usual = seconds == null ? set.seconds() : seconds;
    if (fuel || debugger) {
      Jvm plain = Jvm.belljar(repository, belljarOptions);
      Jvm other = fuel ? plain.countingFuel() : plain.debugged();
      return List.of(new Contender(plain, usual), new Contender(other, usual));
    }
    Map<Role, Jvm> jvms = new EnumMap<>(Role.class);
    jvms.put(Role.HOTSPOT, Jvm.HOTSPOT);
    jvms.put(Role.BELLJAR, Jvm.belljar(repository, belljarOptions));
    if (library) {
      jvms.put(Role.LIBRARY, new Jvm("library", Embedder.command(Embedder.class)));
    }
    if (!skipInterpreter) {
      jvms.put(Role.XINT, Jvm.HOTSPOT_INTERPRETER);
    }
    if (espresso) {
      jvms.put(Role.ESPRESSO, Espresso.install(repository, scratch.resolve("espresso")));
    }
    List<Contender> contenders = new ArrayList<>();
    jvms.forEach(
        (role, jvm) ->
            contenders.add(
                new Contender(jvm, secondsOn.getOrDefault(role, role.secondsGiven(usual)))));
    return contenders;
  }
}
