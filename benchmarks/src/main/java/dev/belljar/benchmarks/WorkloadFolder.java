package dev.belljar.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Compiles a folder of Java files and finds the workloads in it. See docs/testing.md. */
final class WorkloadFolder {
  private WorkloadFolder() {}

  static List<Workload> load(Path folder, Path classes) throws IOException, InterruptedException {
    List<Path> sources = compile(folder, classes);
    List<Workload> workloads = new ArrayList<>();
    List<Workload> wholePrograms = new ArrayList<>();
    for (Path source : sources) {
      String name = source.getFileName().toString().replace(".java", "");
      switch (name) {
        case "Hello" ->
            wholePrograms.add(new Workload("start-up", Workload.Kind.START, List.of(name)));
        case "Compile" -> {
          Path largest =
              Collections.max(sources, Comparator.comparingLong(file -> file.toFile().length()));
          wholePrograms.add(
              new Workload("javac", Workload.Kind.PROGRAM, List.of(name, largest.toString())));
        }
        default -> {
          for (String kernel : kernelsOf(name, classes)) {
            workloads.add(
                new Workload(name + "." + kernel, Workload.Kind.KERNEL, List.of(name, kernel)));
          }
        }
      }
    }
    workloads.addAll(wholePrograms);
    return workloads;
  }

  private static List<Path> compile(Path folder, Path classes) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException(folder + " is not a folder");
    }
    List<Path> sources;
    try (Stream<Path> files = Files.list(folder)) {
      sources = files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
    }
    String[] arguments =
        Stream.concat(Stream.of("-d", classes), sources.stream())
            .map(Object::toString)
            .toArray(String[]::new);
    if (sources.isEmpty()
        || ToolProvider.findFirst("javac").orElseThrow().run(System.err, System.err, arguments)
            != 0) {
      throw new IOException("no Java files that compile in " + folder);
    }
    return sources;
  }

  /** A class that does not answer with a list of names is a helper, or some other program. */
  private static List<String> kernelsOf(String name, Path classes)
      throws IOException, InterruptedException {
    try {
      String answer = Jvm.HOTSPOT.run(classes, List.of(name), Duration.ofSeconds(30)).text();
      return answer.matches("[a-zA-Z][\\w-]*( [a-zA-Z][\\w-]*)*")
          ? List.of(answer.split(" "))
          : List.of();
    } catch (Jvm.Failure failure) {
      return List.of();
    }
  }
}
