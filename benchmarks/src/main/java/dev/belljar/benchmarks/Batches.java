package dev.belljar.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The command behind {@code ./bench batch}. */
@Command(
    name = "batch",
    description =
        "Times whole runs of belljar batch, warm-up included, beside a HotSpot process for each job.")
final class Batches implements Callable<Integer> {
  private static final int PROCESSES = 21;
  private static final int RUNS_OF_ONE = 3000;
  private static final int PROGRAMS = 200;
  private static final int RUNS_OF_EACH = 10;
  private static final String MAIN = "Ranking";
  private static final String INPUT = "ada 3 bob 5 ada 4";

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path folder = repository.resolve("benchmarks/target/batch");

  @Override
  public Integer call() throws IOException, InterruptedException {
    String source = Files.readString(repository.resolve("benchmarks/jobs/" + MAIN + ".java"));
    List<String> jobs = new ArrayList<>();
    for (int i = 0; i < PROGRAMS; i++) {
      Path classes = Files.createDirectories(folder.resolve("program" + i));
      Javac.compile(
          Files.writeString(
              classes.resolve(MAIN + ".java"), source.replace("entries", "entries of " + i)),
          classes);
      jobs.addAll(
          Collections.nCopies(
              RUNS_OF_EACH,
              "{\"classpath\":[\""
                  + classes
                  + "\"],\"main\":\""
                  + MAIN
                  + "\",\"stdin\":\""
                  + INPUT
                  + "\"}"));
    }
    List<String> hotSpot = new ArrayList<>(Jvm.HOTSPOT.command());
    hotSpot.addAll(
        List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            folder.resolve("program0").toString(),
            MAIN));
    double[] millis = new double[PROCESSES];
    for (int i = 0; i < millis.length; i++) millis[i] = time(hotSpot, INPUT);
    Arrays.sort(millis);
    double process = millis[PROCESSES / 2];
    System.out.printf("HotSpot process: %.1f ms (median)%n", process);

    List<String> same = Collections.nCopies(RUNS_OF_ONE, jobs.getFirst());
    double one = report("1 program", same, 1, process);
    double two = report("1 program", same, 2, process);
    report(PROGRAMS + " programs", jobs, 1, process);
    System.out.printf("Two workers give %.2f times one%n", one / two);
    return 0;
  }

  private double report(String title, List<String> jobs, int workers, double process)
      throws IOException, InterruptedException {
    double millis =
        time(
            List.of(
                repository.resolve("belljar").toString(), "batch", "--parallel=" + workers, "-"),
            String.join("\n", jobs));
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
