package dev.belljar.cli;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One file of the differential suite, compiled and run on HotSpot when first needed. */
final class GuestProgram {
  private static final Path PROGRAMS = Repository.resolve("vm/src/test/programs");

  private final Path source;
  private final Path classes;
  private final List<String> header;
  private Outcome expected;

  private GuestProgram(Path source, Path scratch) throws IOException {
    this.source = source;
    classes = scratch.resolve(name());
    header = Files.readAllLines(source).stream().takeWhile(line -> line.startsWith("//")).toList();
  }

  /** The programs whose {@code group/Name} contains a match of the pattern. */
  static List<GuestProgram> find(Pattern filter, Path scratch) throws IOException {
    List<GuestProgram> programs = new ArrayList<>();
    try (Stream<Path> files = Files.walk(PROGRAMS, 2)) {
      for (Path file : files.filter(file -> file.toString().endsWith(".java")).sorted().toList()) {
        GuestProgram program = new GuestProgram(file, scratch);
        if (filter.matcher(program.name()).find()) {
          programs.add(program);
        }
      }
    }
    return programs;
  }

  String name() {
    return source.getParent().getFileName() + "/" + mainClass();
  }

  /** The words of a leading comment such as {@code // flags: -ea}; none if it is absent. */
  List<String> directive(String key) {
    String prefix = "// " + key + ":";
    return header.stream()
        .filter(line -> line.startsWith(prefix))
        .flatMap(line -> Stream.of(line.substring(prefix.length()).strip().split(" +")))
        .toList();
  }

  /** What follows {@code java} or {@code belljar run}. */
  List<String> commandLine() {
    List<String> words = new ArrayList<>(directive("flags"));
    words.addAll(List.of("-cp", classes.toString(), mainClass()));
    return words;
  }

  /** Compiles the program too. Each gets a folder of its own, so that class names may repeat. */
  Outcome onHotSpot() {
    if (expected == null) {
      Jdk.compile(classes, List.of(source));
      expected = Jdk.java().with(commandLine()).run();
    }
    return expected;
  }

  private String mainClass() {
    return source.getFileName().toString().replace(".java", "");
  }
}
