package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Javac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench report}. */
@Command(
    name = "report",
    description =
        "Measures what --report costs: whole processes that do fixed work, with and without it in turn.")
final class Reports implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** The shell's last line has the user and system time of its children. */
  private static final List<String> TIMED = List.of("sh", "-c", "\"$@\" && times", "sh");

  private static final Pattern MINUTES_AND_SECONDS = Pattern.compile("(\\d+)m([\\d.,]+)s");

  private record Cost(double wall, double cpu) {}

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path classes = repository.resolve("benchmarks/target/report");
  private final Path page = classes.resolve("run.html");

  @Parameters(
      paramLabel = "JOB",
      description = "nothing, javac, allocation, threads or loaders (default: all).")
  private List<String> jobs = new ArrayList<>();

  @Option(names = "--pairs", paramLabel = "N", description = "Runs of each kind (default: 5).")
  private int pairs = 5;

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "Instead, repeat all jobs for so long, and give the report's size.")
  private int minutes;

  @Override
  public Integer call() throws IOException, InterruptedException, Jvm.Failure {
    if (pairs < 1) throw new IllegalArgumentException("--pairs must be at least 1");
    Javac.compile(repository.resolve("benchmarks/report/Jobs.java"), classes);
    if (minutes > 0) {
      measureSize();
      return 0;
    }
    System.out.println("| Job | Wall, s | With a report | CPU, s | With a report | Page, MB |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    for (String job :
        jobs.isEmpty() ? List.of("nothing", "javac", "allocation", "threads", "loaders") : jobs)
      compare(job);
    return 0;
  }

  private void compare(String job) throws IOException, InterruptedException, Jvm.Failure {
    List<Cost> plain = new ArrayList<>();
    List<Cost> recorded = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair++) {
      plain.add(measure(job, List.of()));
      recorded.add(measure(job, List.of("--report=" + page)));
    }
    Cost without = median(plain);
    Cost with = median(recorded);
    System.out.printf(
        "| %s | %.2f | %+.0f%% | %.2f | %+.0f%% | %.1f |%n",
        job,
        without.wall,
        100 * (with.wall / without.wall - 1),
        without.cpu,
        100 * (with.cpu / without.cpu - 1),
        Files.size(page) / 1e6);
  }

  private static Cost median(List<Cost> costs) {
    double[] walls = costs.stream().mapToDouble(Cost::wall).sorted().toArray();
    double[] cpus = costs.stream().mapToDouble(Cost::cpu).sorted().toArray();
    return new Cost(walls[walls.length / 2], cpus[cpus.length / 2]);
  }

  private Cost measure(String job, List<String> options)
      throws IOException, InterruptedException, Jvm.Failure {
    List<String> command = new ArrayList<>(TIMED);
    command.addAll(Jvm.belljar(repository, options).command());
    Jvm.Output output = new Jvm("Belljar", command).run(classes, arguments(job), PATIENCE);
    double cpu =
        MINUTES_AND_SECONDS
            .matcher(output.text().lines().toList().getLast())
            .results()
            .mapToDouble(
                time ->
                    60 * Integer.parseInt(time.group(1))
                        + Double.parseDouble(time.group(2).replace(',', '.')))
            .sum();
    return new Cost(output.wallTime().toNanos() / 1e9, cpu);
  }

  private void measureSize() throws IOException, InterruptedException, Jvm.Failure {
    try {
      Jvm.belljar(repository, List.of("--report=" + page, "--max-time=" + minutes + "m"))
          .run(classes, arguments("forever"), PATIENCE.plusMinutes(minutes));
    } catch (Jvm.Failure failure) {
      if (!String.valueOf(failure.getMessage()).contains("--max-time")) throw failure;
    }
    System.out.printf("%d minutes: %.1f MB in %s%n", minutes, Files.size(page) / 1e6, page);
  }

  private List<String> arguments(String job) {
    return List.of("Jobs", job, repository.resolve("benchmarks/workloads/Library.java").toString());
  }
}
