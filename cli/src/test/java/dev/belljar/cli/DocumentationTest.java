package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.belljar.testing.Command;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each {@code $ command} in the manual, and compares its output with the lines below it. */
class DocumentationTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("^\\$ (.*)\n((?:(?!\\$ |```).*\n)*)", Pattern.MULTILINE);

  @TestFactory
  Stream<DynamicTest> examplesPrintWhatTheManualShows() throws IOException {
    StringBuilder manual = new StringBuilder(Files.readString(Repository.resolve("README.md")));
    try (Stream<Path> files = Files.list(Repository.resolve("docs"))) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        manual.append(Files.readString(page));
      }
    }
    List<MatchResult> examples = EXAMPLE.matcher(manual).results().toList();
    assertFalse(examples.isEmpty());
    return examples.stream().map(example -> dynamicTest(example.group(1), () -> check(example)));
  }

  private static void check(MatchResult example) {
    Outcome outcome =
        Command.of("sh", "-c", example.group(1)).in(Belljar.LAUNCHER.getParent()).run();
    assertEquals(example.group(2), outcome.stdout() + outcome.stderr(), example.group(1));
  }
}
