package dev.belljar.vm.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program that is compared with HotSpot. It is compiled and run there when first needed. */
final class GuestProgram {
  private static final Path PROGRAMS = Repository.resolve("vm/src/test/programs");

  private final String name;
  private final List<Path> sources;
  private final Path classes;
  private final List<String> header;
  private Outcome expected;

  /** The first source has the main class, and the comments that set options. */
  GuestProgram(String name, List<Path> sources, Path classes) throws IOException {
    this.name = name;
    this.sources = sources;
    this.classes = classes;
    this.header =
        Files.readAllLines(sources.getFirst()).stream()
            .takeWhile(line -> line.startsWith("//"))
            .toList();
  }

  /** The programs of the suite whose {@code group/Name} contains a match of the pattern. */
  static List<GuestProgram> find(Pattern filter, Path scratch) throws IOException {
    List<GuestProgram> programs = new ArrayList<>();
    try (Stream<Path> files = Files.walk(PROGRAMS, 2)) {
      for (Path file : files.filter(file -> file.toString().endsWith(".java")).sorted().toList()) {
        String name = PROGRAMS.relativize(file).toString().replace(".java", "");
        // Each gets a folder of its own, so that class names may repeat.
        if (filter.matcher(name).find())
          programs.add(new GuestProgram(name, List.of(file), scratch.resolve(name)));
      }
    }
    return programs;
  }

  String name() {
    return name;
  }

  /** The words of the leading comments such as {@code // flags: -ea}. */
  List<String> directive(String key) {
    String prefix = "// " + key + ":";
    return header.stream()
        .filter(line -> line.startsWith(prefix))
        .flatMap(line -> Stream.of(line.substring(prefix.length()).strip().split(" +")))
        .toList();
  }

  /** Fails unless the program prints and exits on the subject as it does on HotSpot. */
  void compare(Subject subject, String... moreFlags) throws Exception {
    String mainClass = sources.getFirst().getFileName().toString().replace(".java", "");
    List<String> flags = new ArrayList<>(directive("flags"));
    if (expected == null) {
      Jdk.compile(classes, sources);
      expected = Jdk.java().with(flags).with(List.of("-cp", classes, mainClass)).run();
    }
    assertFalse(expected.stdout().isEmpty(), name + " prints nothing on HotSpot: " + expected);
    Collections.addAll(flags, moreFlags);
    List<Subject.Run> runs = subject.run(new Subject.Launch(flags, classes.toString(), mainClass));
    for (Subject.Run run : runs) {
      Outcome actual = run.outcome();
      String context = name + ", run " + (runs.indexOf(run) + 1) + " on " + subject;
      assertIterableEquals(
          lines(expected.stdout()),
          lines(actual.stdout()),
          context + ", stderr:\n" + actual.stderr());
      assertIterableEquals(
          lines(expected.stderr()),
          lines(actual.stderr()),
          context + ", in stderr:\n" + actual.stderr());
      assertEquals(expected.status(), actual.status(), context);
    }
    if (!subject.compilesPredictably()) return;
    List<String> missing = new ArrayList<>(directive("compiled"));
    missing.removeAll(runs.getLast().compiled());
    assertEquals(List.of(), missing, name + " has methods that " + subject + " never compiled");
  }

  private static List<String> lines(String text) {
    return List.of(text.split("\n", -1));
  }
}
