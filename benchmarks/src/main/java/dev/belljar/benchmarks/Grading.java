package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code ./bench grading}. */
@Command(
    name = "grading",
    description =
        "Times belljar test on different submissions, warm-up included, beside javac and JUnit's launcher in HotSpot processes, two at once.")
final class Grading implements Callable<Integer> {
  private static final List<String> QUICK = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
  private static final Pattern CHOICE = Pattern.compile("(?s)<<(.*?)>>(?!>)");
  private static final Pattern SUCCESSFUL = Pattern.compile("(\\d+) tests successful");

  @Option(names = "--submissions", paramLabel = "N", description = "Default: 200.")
  private int count = 200;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "How many of them HotSpot grades (default: 20).")
  private int sample = 20;

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path course = repository.resolve("benchmarks/course");
  private final Path scratch = repository.resolve("benchmarks/target/grading");

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    String libraries = Jars.join(Jars.of(course, repository));
    List<Path> submissions = new ArrayList<>();
    for (int i = 0; i < count; i++) submissions.add(write(i));
    List<Callable<Integer>> baseline = new ArrayList<>();
    for (Path each : submissions.subList(0, Math.min(sample, count)))
      baseline.add(() -> onHotSpot(each, libraries));
    List<Integer> passed = new ArrayList<>();
    Clock theirs = new Clock();
    try (var two = Executors.newFixedThreadPool(2)) {
      for (var result : two.invokeAll(baseline)) passed.add(result.get());
    }
    double[] before = theirs.print("HotSpot", passed.size());

    List<String> command = new ArrayList<>(List.of(repository.resolve("belljar").toString()));
    execute(Stream.concat(command.stream(), Stream.of("--version")).toList(), scratch);
    Collections.addAll(command, "test", "--tests=" + course.resolve("tests"), "-cp", libraries);
    command.add("--out=" + scratch.resolve("grades"));
    submissions.forEach(each -> command.add(each.toString()));
    Clock ours = new Clock();
    execute(command, scratch);
    double[] after = ours.print("Belljar", count);
    List<String> rows = Files.readAllLines(scratch.resolve("grades/grades.csv"));
    for (int i = 0; i < passed.size(); i++)
      if (!rows.get(i + 1).startsWith(submissions.get(i).getFileName() + "," + passed.get(i) + ","))
        throw new IOException("HotSpot passes " + passed.get(i) + " tests of " + rows.get(i + 1));
    System.out.printf(
        Locale.ROOT,
        "%.1f times the rate, and %.1f times by CPU time%n",
        before[0] / after[0],
        before[1] / after[1]);
    return 0;
  }

  /**
   * A template holds choices as {@code <<one||other>>}, and has {@code _N} in its own names. So no
   * two submissions have an equal class.
   */
  private Path write(int number) throws IOException {
    Random random = new Random(31L * number * number + 7919L * number);
    Path folder = Files.createDirectories(scratch.resolve("in/s%05d".formatted(number)));
    for (Path template : filesIn(course.resolve("submission"))) {
      String text =
          CHOICE
              .matcher(Files.readString(template))
              .replaceAll(
                  choice -> {
                    String[] ways = choice.group(1).split("\\|\\|", -1);
                    return Matcher.quoteReplacement(ways[random.nextInt(ways.length)]);
                  });
      String name = template.getFileName().toString().replace(".txt", ".java");
      Files.writeString(folder.resolve(name), text.replace("_N", Integer.toString(number)));
    }
    return folder;
  }

  /** Returns how many tests pass. */
  private int onHotSpot(Path submission, String libraries)
      throws IOException, InterruptedException {
    Path classes = Files.createDirectories(scratch.resolve("classes/" + submission.getFileName()));
    List<String> javac = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/javac"));
    QUICK.forEach(option -> javac.add("-J" + option));
    Collections.addAll(javac, "-proc:none", "-cp", libraries, "-d", classes.toString());
    for (Path folder : List.of(submission, course.resolve("tests")))
      filesIn(folder).forEach(file -> javac.add(file.toString()));
    execute(javac, classes);
    List<String> java = new ArrayList<>(Jvm.HOTSPOT.command());
    java.addAll(QUICK);
    Collections.addAll(java, "-ea", "-cp", classes + ":" + libraries);
    Collections.addAll(java, "org.junit.platform.console.ConsoleLauncher", "execute");
    Collections.addAll(java, "--scan-class-path=" + classes, "--details=summary");
    String printed = execute(java, classes);
    Matcher summary = SUCCESSFUL.matcher(printed);
    if (!summary.find()) throw new IOException("JUnit printed " + printed);
    return Integer.parseInt(summary.group(1));
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  private static String execute(List<String> command, Path folder)
      throws IOException, InterruptedException {
    Path output = folder.resolve("output");
    new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(output.toFile())
        .start()
        .waitFor();
    return Files.readString(output);
  }

  private static final class Clock {
    private final long start = System.nanoTime();
    private final double cpuBefore;

    Clock() throws IOException {
      cpuBefore = Contest.cpuOfChildren();
    }

    /** Returns the wall time and the CPU time for each submission. */
    double[] print(String name, int submissions) throws IOException {
      double wall = (System.nanoTime() - start) / 1e6 / submissions;
      double cpu = (Contest.cpuOfChildren() - cpuBefore) / submissions;
      System.out.printf(
          Locale.ROOT,
          "%s: %d submissions, each in %.0f ms, with %.0f ms of CPU time%n",
          name,
          submissions,
          wall,
          cpu);
      return new double[] {wall, cpu};
    }
  }
}
