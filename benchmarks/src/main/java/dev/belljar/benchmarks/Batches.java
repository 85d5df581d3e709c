package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench batch}. */
@Command(
    name = "batch",
    description =
        "Times whole runs of belljar batch on short jobs, warm-up included, beside a HotSpot process for each job.")
final class Batches implements Callable<Integer> {
  private static final int PROCESSES = 21;
  private static final int RUNS_OF_ONE = 3000;
  private static final int PROGRAMS = 200;
  private static final int RUNS_OF_EACH = 10;
  private static final String INPUT = "ada 3 bob 5 ada 4";

  @Parameters(paramLabel = "NAME", description = "Only jobs whose name contains one of these.")
  private List<String> filters = new ArrayList<>();

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path folder = repository.resolve("benchmarks/target/batch");

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Source> sources =
        Source.in(repository.resolve("benchmarks/jobs")).stream()
            .filter(
                source -> filters.isEmpty() || filters.stream().anyMatch(source.name()::contains))
            .toList();
    if (sources.isEmpty()) throw new IllegalArgumentException("no job matches " + filters);
    List<Source.Variant> programs = new ArrayList<>();
    for (int i = 0; i < PROGRAMS; i++)
      programs.add(sources.get(i % sources.size()).compile(i, List.of(), folder));

    double meanProcess = 0;
    for (int i = 0; i < sources.size(); i++) {
      String name = sources.get(i).name();
      double process = timeProcess(programs.get(i));
      meanProcess += process / sources.size();
      System.out.printf("%s, a HotSpot process: %.1f ms (median)%n", name, process);
      List<Source.Variant> same = Collections.nCopies(RUNS_OF_ONE, programs.get(i));
      double one = report(name, same, 1, process);
      System.out.printf(
          "%s: two workers give %.2f times one%n", name, one / report(name, same, 2, process));
    }
    String title = PROGRAMS + " programs";
    double one = report(title, programs, 1, meanProcess);
    System.out.printf(
        "%s: two workers give %.2f times one%n",
        title, one / report(title, programs, 2, meanProcess));
    report(
        title,
        programs.stream()
            .flatMap(each -> Collections.nCopies(RUNS_OF_EACH, each).stream())
            .toList(),
        1,
        meanProcess);
    return 0;
  }

  /** With the options that start HotSpot soonest. */
  private double timeProcess(Source.Variant program) throws IOException, InterruptedException {
    List<String> hotSpot = new ArrayList<>(Jvm.HOTSPOT.command());
    Collections.addAll(
        hotSpot,
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        Jars.join(program.classPath()),
        program.main());
    double[] millis = new double[PROCESSES];
    for (int i = 0; i < millis.length; i++) millis[i] = time(hotSpot, INPUT);
    Arrays.sort(millis);
    return millis[PROCESSES / 2];
  }

  private double report(String title, List<Source.Variant> jobs, int workers, double process)
      throws IOException, InterruptedException {
    double millis =
        time(
            List.of(
                repository.resolve("belljar").toString(), "batch", "--parallel=" + workers, "-"),
            jobs.stream()
                .map(job -> Worker.job(job, "\"stdin\":\"" + INPUT + "\""))
                .collect(Collectors.joining("\n")));
    long succeeded =
        Files.readAllLines(folder.resolve("stdout")).stream()
            .filter(line -> line.contains("\"exitCode\":0,"))
            .count();
    if (succeeded != jobs.size())
      throw new IllegalStateException("only " + succeeded + " jobs succeeded");
    System.out.printf(
        "%s, %d jobs, --parallel %d: %.0f jobs a second, %.1f times as many as processes%n",
        title, jobs.size(), workers, 1000 * jobs.size() / millis, process * jobs.size() / millis);
    return millis;
  }

  private double time(List<String> command, String input) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(Files.writeString(folder.resolve("stdin"), input).toFile())
            .redirectOutput(folder.resolve("stdout").toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    long start = System.nanoTime();
    if (builder.start().waitFor() != 0) throw new IllegalStateException("this failed: " + command);
    return (System.nanoTime() - start) / 1e6;
  }
}
