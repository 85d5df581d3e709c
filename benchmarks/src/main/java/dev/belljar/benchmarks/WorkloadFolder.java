package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import dev.belljar.benchmarks.inputs.Javac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Compiles a folder of Java files and finds the workloads in it. See docs/testing.md. */
final class WorkloadFolder {
  private WorkloadFolder() {}

  static List<Workload> load(Path folder, Path repository, Path classes)
      throws IOException, InterruptedException {
    List<Path> sources = sourcesIn(folder);
    List<Path> classPath = new ArrayList<>(List.of(classes));
    classPath.addAll(Jars.of(folder, repository));
    String whereRoundsIs = repository.resolve(WorkloadSet.TUNED).toString();
    Javac.compile(sources, classes, "-cp", Jars.join(classPath), "-sourcepath", whereRoundsIs);

    List<Workload> workloads = new ArrayList<>();
    List<Workload> wholePrograms = new ArrayList<>();
    for (Path source : sources) {
      String name = source.getFileName().toString().replace(".java", "");
      switch (name) {
        case "Hello" ->
            wholePrograms.add(
                new Workload("start-up", Workload.Kind.START, classPath, List.of(name)));
        case "Compile" -> {
          Path largest =
              Collections.max(sources, Comparator.comparingLong(file -> file.toFile().length()));
          wholePrograms.add(
              new Workload(
                  "javac", Workload.Kind.PROGRAM, classPath, List.of(name, largest.toString())));
        }
        default -> {
          for (String kernel : kernelsOf(name, classPath)) {
            workloads.add(
                new Workload(
                    name + "." + kernel, Workload.Kind.KERNEL, classPath, List.of(name, kernel)));
          }
        }
      }
    }
    workloads.addAll(wholePrograms);
    return workloads;
  }

  private static List<Path> sourcesIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException(folder + " is not a folder");
    }
    List<Path> sources;
    try (Stream<Path> files = Files.list(folder)) {
      sources = files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
    }
    if (sources.isEmpty()) {
      throw new IOException("no Java files in " + folder);
    }
    return sources;
  }

  /** A class that does not answer with a list of names is a helper, or some other program. */
  private static List<String> kernelsOf(String name, List<Path> classPath)
      throws IOException, InterruptedException {
    try {
      String answer = Jvm.HOTSPOT.run(classPath, List.of(name), Duration.ofSeconds(30)).text();
      return answer.matches("[a-zA-Z][\\w-]*( [a-zA-Z][\\w-]*)*")
          ? List.of(answer.split(" "))
          : List.of();
    } catch (Jvm.Failure failure) {
      return List.of();
    }
  }
}
