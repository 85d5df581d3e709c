package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import dev.belljar.benchmarks.inputs.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench programs}. */
@Command(
    name = "programs",
    description =
        "Times real programs of about a second from start to end, in each way of running them, beside a HotSpot process.")
final class Programs implements Callable<Integer> {
  private static final String SECTION = "programs";
  private static final int PROCESSES = 3;
  private static final int EARLIER_RUNS = 10;
  private static final int HELLO_RUNS = 41;

  /** A column of the table. Each starts afresh for each program. */
  enum Way {
    COLD("cold"),
    NEW("new job"),
    DAEMON("daemon"),
    BATCH("same job");

    private final String title;

    Way(String title) {
      this.title = title;
    }
  }

  @Option(
      names = "--set",
      description = "tuned (the default) or held-out, which is never to be profiled.")
  private String set = "tuned";

  @Option(
      names = "--ways",
      split = ",",
      paramLabel = "WAY",
      description =
          "cold: belljar run, the median of 3 after a first run. new: in a batch, after 10 other programs with the same libraries. daemon: the 11th run with --daemon. batch: the 12th run in a batch.")
  private List<Way> ways = List.of(Way.values());

  @Option(names = "--runs", description = "Show the time of every run, on standard error.")
  private boolean showsRuns;

  @Option(
      names = "--write",
      description = "Run the held-out set, and write its table into docs/performance.md.")
  private boolean write;

  @Parameters(paramLabel = "NAME", description = "Only programs whose name contains one of these.")
  private List<String> filters = new ArrayList<>();

  private final Path repository = Path.of(System.getProperty("repository.root", "."));

  @Override
  public Integer call() throws IOException, InterruptedException, Jvm.Failure {
    if (write && (!filters.isEmpty() || ways.size() < Way.values().length))
      throw new IllegalArgumentException(
          "--write records the whole table: leave out names and --ways");
    Page page = new Page(repository.resolve("docs/performance.md"));
    if (write) page.require(SECTION);
    Path folder = repository.resolve("benchmarks/programs");
    List<Source> sources =
        Source.in(folder.resolve(write ? "held-out" : set)).stream()
            .filter(
                source -> filters.isEmpty() || filters.stream().anyMatch(source.name()::contains))
            .toList();
    if (sources.isEmpty()) throw new IllegalArgumentException("no program matches " + filters);
    List<Path> jars = Jars.of(folder, repository);

    List<Jvm> columns = new ArrayList<>(List.of(Jvm.HOTSPOT));
    for (Way way : ways) columns.add(new Jvm(way.title, List.of()));
    Table table = new Table(System.out, columns);
    try (Scratch scratch = Scratch.create()) {
      String hello = ways.contains(Way.DAEMON) ? hello(scratch.path()) : "";
      System.out.println(hello + "\n");
      table.printHeader();
      for (Source source : sources) {
        Source.Variant program = source.compile(0, jars, scratch.path());
        List<Result> results =
            new ArrayList<>(List.of(median(repeat(PROCESSES, () -> Jvm.HOTSPOT.run(program)))));
        for (Way way : ways) results.add(measure(way, source, program, jars, scratch.path()));
        table.add(
            new Workload(
                source.name(), Workload.Kind.KERNEL, program.classPath(), List.of(program.main())),
            results);
      }
      boolean agreed = table.finish();
      if (write) page.write(SECTION, Comparison.machine() + "\n" + hello, table.markdown());
      return agreed ? 0 : 1;
    }
  }

  private Result measure(
      Way way, Source source, Source.Variant program, List<Path> jars, Path scratch)
      throws IOException, InterruptedException {
    try {
      List<Jvm.Output> runs =
          switch (way) {
            case COLD ->
                repeat(1 + PROCESSES, () -> Jvm.belljar(repository, List.of()).run(program));
            case NEW -> {
              List<Source.Variant> programs = new ArrayList<>();
              for (int seed = 1; seed <= EARLIER_RUNS; seed++)
                programs.add(source.compile(seed, jars, scratch));
              programs.add(program);
              yield inBatch(programs);
            }
            case DAEMON -> inDaemon(program, scratch);
            case BATCH -> inBatch(Collections.nCopies(EARLIER_RUNS + 2, program));
          };
      if (showsRuns)
        System.err.println(
            source.name()
                + ", "
                + way.title
                + ": "
                + runs.stream().map(run -> run.wallTime().toMillis()).toList());
      if (way != Way.NEW && runs.stream().map(Jvm.Output::text).distinct().count() > 1)
        return new Result.Failed("its runs disagree");
      return median(runs.subList(way == Way.COLD ? 1 : runs.size() - 1, runs.size()));
    } catch (Jvm.Failure failure) {
      return new Result.Failed(String.valueOf(failure.getMessage()));
    }
  }

  private List<Jvm.Output> inBatch(List<Source.Variant> programs) throws IOException, Jvm.Failure {
    List<Jvm.Output> runs = new ArrayList<>();
    try (Worker worker = new Worker(repository)) {
      for (Source.Variant program : programs) runs.add(worker.run(program));
    }
    return runs;
  }

  private List<Jvm.Output> inDaemon(Source.Variant program, Path scratch)
      throws IOException, InterruptedException, Jvm.Failure {
    try (FreshDaemon daemon = new FreshDaemon(repository, scratch)) {
      List<Jvm.Output> runs = repeat(EARLIER_RUNS + 1, () -> daemon.run(program));
      daemon.pidAfter(runs.size());
      return runs;
    }
  }

  /** The two take turns, so that both meet the same load. */
  private String hello(Path scratch) throws IOException, InterruptedException, Jvm.Failure {
    Source.Variant hello =
        Source.of(repository.resolve(WorkloadSet.TUNED).resolve("Hello.java"))
            .compile(0, List.of(), scratch);
    List<Jvm.Output> processes = new ArrayList<>();
    List<Jvm.Output> guests = new ArrayList<>();
    try (FreshDaemon daemon = new FreshDaemon(repository, scratch)) {
      for (int i = 0; i < HELLO_RUNS; i++) {
        processes.add(Jvm.HOTSPOT.run(hello));
        guests.add(daemon.run(hello));
      }
      daemon.pidAfter(HELLO_RUNS);
    }
    double process = median(processes).bestMillis();
    double guest = median(guests).bestMillis();
    return String.format(
        Locale.ROOT,
        "`Hello` through the daemon takes %.1f ms, %.2f times HotSpot's %.1f ms (medians of the first %d runs).",
        guest,
        guest / process,
        process,
        HELLO_RUNS);
  }

  private interface Run {
    Jvm.Output run() throws IOException, InterruptedException, Jvm.Failure;
  }

  private static List<Jvm.Output> repeat(int times, Run run)
      throws IOException, InterruptedException, Jvm.Failure {
    List<Jvm.Output> runs = new ArrayList<>();
    while (runs.size() < times) runs.add(run.run());
    return runs;
  }

  private static Result.Timed median(List<Jvm.Output> runs) {
    Jvm.Output middle =
        runs.stream()
            .sorted(Comparator.comparing(Jvm.Output::wallTime))
            .toList()
            .get(runs.size() / 2);
    return new Result.Timed(middle.text(), runs.getFirst().millis(), middle.millis());
  }
}
