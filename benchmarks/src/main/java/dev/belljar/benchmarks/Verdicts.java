package dev.belljar.benchmarks;

import static dev.belljar.benchmarks.Worker.number;

import dev.belljar.benchmarks.inputs.RandomInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench verdicts}. */
@Command(
    name = "verdicts",
    description =
        "Finds the warm CPU time of contest solutions, and runs them in fresh workers with 1.5 times that limit and with half of it.")
final class Verdicts implements Callable<Integer> {
  private static final int WARMING_RUNS = 4;
  private static final int TIMED_RUNS = 3;

  @Parameters(paramLabel = "NAME", description = "Only solutions whose name contains one of these.")
  private List<String> filters = new ArrayList<>();

  @Option(names = "--runs", paramLabel = "N", description = "Of each with each limit (default: 4).")
  private int runs = 4;

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path scratch = repository.resolve("benchmarks/target/verdicts");

  @Override
  public Integer call() throws IOException {
    Map<Path, Long> warm = new LinkedHashMap<>();
    Files.createDirectories(scratch);
    try (Worker worker = new Worker(repository)) {
      for (Path solution : solutions()) {
        Files.writeString(inputOf(solution), RandomInput.of(solution));
        List<Long> times = new ArrayList<>();
        for (int i = 0; i < WARMING_RUNS + TIMED_RUNS; i++)
          times.add(number(worker.ask(job(solution, 60_000)), "cpuMillis"));
        long median = times.stream().skip(WARMING_RUNS).sorted().toList().get(TIMED_RUNS / 2);
        warm.put(solution, median);
        System.out.println(solution.getFileName() + ": " + median + " ms, of " + times);
      }
    }
    int wrong = judge(warm, 1.5, "exited") + judge(warm, 0.5, "cpu-limit");
    return wrong == 0 ? 0 : 1;
  }

  /** Returns how many verdicts were not the expected one. */
  private int judge(Map<Path, Long> warm, double factor, String expected) throws IOException {
    List<Path> queue = new ArrayList<>();
    for (int i = 0; i < runs; i++) queue.addAll(warm.keySet());
    Collections.shuffle(queue, new Random(1));
    int wrong = 0;
    long attempts = 0;
    try (Worker worker = new Worker(repository)) {
      for (Path solution : queue) {
        long limit = Math.max(1, Math.round(factor * warm.getOrDefault(solution, 0L)));
        String result = worker.ask(job(solution, limit));
        attempts += Math.max(1, number(result, "attempts"));
        if (result.contains("\"outcome\":\"" + expected + "\"")) continue;
        wrong++;
        System.out.printf(
            "  %s took %d ms of %d, in attempt %d%n",
            solution.getFileName(),
            number(result, "cpuMillis"),
            limit,
            Math.max(1, number(result, "attempts")));
      }
    }
    System.out.printf(
        "With %s times the warm time, %d of %d jobs got %s, in %d attempts.%n",
        factor, queue.size() - wrong, queue.size(), expected, attempts);
    return wrong;
  }

  private List<Path> solutions() throws IOException {
    try (Stream<Path> files = Files.walk(repository.resolve("benchmarks/contest"))) {
      return files
          .filter(Files::isRegularFile)
          .filter(
              file ->
                  filters.isEmpty()
                      || filters.stream().anyMatch(file.getFileName().toString()::contains))
          .sorted()
          .toList();
    }
  }

  private Path inputOf(Path solution) {
    return scratch.resolve(solution.getFileName() + ".in");
  }

  private String job(Path solution, long millis) {
    return "{\"source\":\"%s\",\"stdinFile\":\"%s\",\"maxHeap\":\"512m\",\"maxCpu\":\"%dms\",\"maxTime\":\"5m\"}"
        .formatted(solution, inputOf(solution), millis);
  }
}
