package dev.belljar.benchmarks;

import dev.belljar.Engine;
import dev.belljar.Limits;
import dev.belljar.Program;
import dev.belljar.Result;
import dev.belljar.Settings;
import dev.belljar.benchmarks.inputs.Javac;
import dev.belljar.benchmarks.inputs.RandomInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench contest}. */
@Command(
    name = "contest",
    description =
        "Runs contest solutions on large inputs, and compares CPU time with that of a whole HotSpot process: a whole belljar run, and the most that one of four runs is charged in a batch and in the library.")
final class Contest implements Callable<Integer> {
  private static final int RUNS = 4;
  private static final String INPUT = "input";
  private static final String EXPECTED = "expected";

  @Option(
      names = "--set",
      description = "tuned (the default) or held-out, which is never to be profiled.")
  private String set = "tuned";

  @Option(names = "--fuel", description = "Only show how much fuel each spends in a second.")
  private boolean fuel;

  @Parameters(paramLabel = "NAME", description = "Only solutions whose name contains one of these.")
  private List<String> filters = new ArrayList<>();

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path scratch = repository.resolve("benchmarks/target/contest");
  private final String belljar = repository.resolve("belljar").toString();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Path> solutions = prepare();
    if (fuel) showFuel(solutions);
    else compare(solutions);
    return 0;
  }

  private void showFuel(List<Path> solutions) throws IOException, InterruptedException {
    List<String> results = runBatch(solutions, ",\"maxFuel\":1e18");
    System.out.printf("| solution | fuel | billions a second, in each run |%n|---|--:|---|%n");
    for (int i = 0; i < results.size(); i++) {
      long spent = Worker.number(results.get(i), "fuel");
      if (i % RUNS == 0)
        System.out.printf("| %-14s | %11d |", solutions.get(i / RUNS).getFileName(), spent);
      System.out.printf(
          Locale.ROOT, " %.1f", spent / 1e6 / Worker.number(results.get(i), "cpuMillis"));
      if (i % RUNS == RUNS - 1) System.out.println(" |");
    }
  }

  private void compare(List<Path> solutions) throws IOException, InterruptedException {
    double[] hotSpot = new double[solutions.size()];
    double[] run = new double[solutions.size()];
    for (int i = 0; i < hotSpot.length; i++) {
      hotSpot[i] = medianCpu(Jvm.HOTSPOT.command(), solutions.get(i), EXPECTED);
      run[i] = medianCpu(List.of(belljar, "run"), solutions.get(i), "actual");
      if (Files.mismatch(solutions.get(i).resolve(EXPECTED), solutions.get(i).resolve("actual"))
          >= 0)
        throw new IOException(solutions.get(i) + " printed something else under belljar run");
    }
    List<double[]> columns = List.of(run, inBatch(solutions), inLibrary(solutions));
    System.out.printf("| solution | HotSpot ms | run | batch | library |%n|---|--:|--:|--:|--:|%n");
    double[] logarithms = new double[columns.size()];
    for (int i = 0; i < hotSpot.length; i++) {
      System.out.printf(
          Locale.ROOT, "| %-14s | %5.0f |", solutions.get(i).getFileName(), hotSpot[i]);
      for (int column = 0; column < logarithms.length; column++) {
        logarithms[column] += Math.log(columns.get(column)[i] / hotSpot[i]);
        System.out.printf(Locale.ROOT, " %.2f |", columns.get(column)[i] / hotSpot[i]);
      }
      System.out.println();
    }
    System.out.print("| geometric mean |       |");
    for (double sum : logarithms)
      System.out.printf(Locale.ROOT, " %.2f |", Math.exp(sum / hotSpot.length));
    System.out.println();
  }

  /** Gives each solution a folder of its name, with its classes and its input. */
  private List<Path> prepare() throws IOException {
    List<Path> solutions = new ArrayList<>();
    try (Stream<Path> files = Files.list(repository.resolve("benchmarks/contest").resolve(set))) {
      for (Path source : files.sorted().toList()) {
        String name = source.getFileName().toString().replace(".java", "");
        if (!filters.isEmpty() && filters.stream().noneMatch(name::contains)) continue;
        solutions.add(Files.createDirectories(scratch.resolve(name)));
        Javac.compile(source, solutions.getLast());
        Files.writeString(solutions.getLast().resolve(INPUT), RandomInput.of(source));
      }
    }
    if (solutions.isEmpty()) throw new IllegalArgumentException("no solution matches " + filters);
    return solutions;
  }

  private static double medianCpu(List<String> jvm, Path solution, String output)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(jvm);
    Collections.addAll(command, "-cp", solution.toString(), solution.getFileName().toString());
    double[] millis = new double[3];
    for (int i = 0; i < millis.length; i++) {
      double before = cpuOfChildren();
      execute(command, solution.resolve(INPUT), solution.resolve(output));
      millis[i] = cpuOfChildren() - before;
    }
    Arrays.sort(millis);
    return millis[1];
  }

  /**
   * The milliseconds of the processes that this one has waited for. Linux counts them in hundredths
   * of a second.
   */
  static double cpuOfChildren() throws IOException {
    String[] fields =
        Files.readString(Path.of("/proc/self/stat")).replaceFirst(".*\\) ", "").split(" ", -1);
    return 10.0 * (Long.parseLong(fields[13]) + Long.parseLong(fields[14]));
  }

  private List<String> runBatch(List<Path> solutions, String moreFields)
      throws IOException, InterruptedException {
    List<String> jobs = new ArrayList<>();
    for (Path solution : solutions) {
      String job =
          "{\"classpath\":[\"%s\"],\"main\":\"%s\",\"maxHeap\":\"512m\",\"stdin\":\"%s\"%s}"
              .formatted(
                  solution, solution.getFileName(), escaped(solution.resolve(INPUT)), moreFields);
      jobs.addAll(Collections.nCopies(RUNS, job));
    }
    return execute(
        List.of(belljar, "batch", "--parallel=1", "-"),
        Files.write(scratch.resolve("jobs"), jobs),
        scratch.resolve("results"));
  }

  private double[] inBatch(List<Path> solutions) throws IOException, InterruptedException {
    List<String> results = runBatch(solutions, "");
    double[] slowest = new double[solutions.size()];
    for (int i = 0; i < results.size(); i++) {
      Path solution = solutions.get(i / RUNS);
      if (!results.get(i).contains("\"stdout\":\"" + escaped(solution.resolve(EXPECTED)) + "\""))
        throw new IOException(solution + " printed something else in a batch");
      slowest[i / RUNS] =
          Math.max(slowest[i / RUNS], (double) Worker.number(results.get(i), "cpuMillis"));
    }
    return slowest;
  }

  /** Inputs and outputs hold no other character that JSON would escape. */
  private static String escaped(Path text) throws IOException {
    return Files.readString(text).replace("\n", "\\n");
  }

  private double[] inLibrary(List<Path> solutions) throws IOException, InterruptedException {
    Path list =
        Files.write(scratch.resolve("jobs"), solutions.stream().map(Path::toString).toList());
    return execute(Embedder.command(Contest.class), list, scratch.resolve("results")).stream()
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  /** The embedder's process. It prints the slowest run of each solution that its input names. */
  public static void main(String[] arguments) throws IOException {
    try (Engine engine = Engine.create()) {
      for (String line = IO.readln(); line != null; line = IO.readln()) {
        Path solution = Path.of(line);
        Settings settings =
            Settings.builder()
                .classPath(solution)
                .limits(Limits.builder().heap(512 << 20).build())
                .stdin(Files.readString(solution.resolve(INPUT)))
                .build();
        long slowest = 0;
        for (int i = 0; i < RUNS; i++) {
          Result result =
              engine.run(Program.mainClass(solution.getFileName().toString()), settings);
          if (!result.stdout().equals(Files.readString(solution.resolve(EXPECTED))))
            throw new IOException(solution + " printed something else in the library");
          slowest = Math.max(slowest, result.usage().cpuTime().toMillis());
        }
        System.out.println(slowest);
      }
    }
  }

  private static List<String> execute(List<String> command, Path input, Path output)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .redirectInput(input.toFile())
            .redirectOutput(output.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (process.waitFor() != 0) throw new IOException("this failed: " + command);
    return Files.readAllLines(output);
  }
}
