package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Command;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The real launcher, as a user starts it. */
final class Belljar {
  static final Path LAUNCHER = Repository.resolve("belljar");

  // Builds now, so that no test finds the notice about building in its output.
  static {
    Outcome build = Command.of(LAUNCHER, "run", "-version").run();
    assertEquals(0, build.status(), build.stderr());
  }

  private Belljar() {}

  /** The jar of one of the tests' dependencies, for a guest to use. */
  static Path library(String artifact) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(Path::of)
        .filter(entry -> entry.getFileName().toString().startsWith(artifact))
        .findFirst()
        .orElseThrow();
  }

  static Command run(Object... arguments) {
    return Command.of(LAUNCHER, "run").with(List.of(arguments));
  }
}
