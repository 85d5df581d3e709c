package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options and switches that make the VM itself print, beside what HotSpot prints for them. */
class ShownSettingsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    String source =
        """
        class Collects {
          void main(String[] args) {
            var memory = java.lang.management.ManagementFactory.getMemoryMXBean();
            for (String verbose : args) {
              IO.println(memory.isVerbose());
              memory.setVerbose(Boolean.parseBoolean(verbose));
              System.gc();
            }
            System.gc();
          }
        }
        """;
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Collects.java"), source)));
  }

  @Test
  void flagsAreListedInHotSpotsColumns() {
    String line =
        "-Xmx64m -XX:+DisableExplicitGC -XX:ActiveProcessorCount=3 -XX:+PrintFlagsFinal -version";
    assertSameLines(
        line,
        Outcome::stdout,
        "\\[.*|.* (MaxHeapSize|DisableExplicitGC|ActiveProcessorCount|ExitOnOutOfMemoryError) .*",
        5);
  }

  @Test
  void settingsAreShownBeforeAProgramOrTheVersion() {
    assertSameLines(
        "-Xmx64m -Xss2m -XshowSettings:vm Collects", Outcome::stderr, ".*(settings|Size).*", 3);
    assertSameLines(
        "-Dword=planted -XshowSettings:properties -version",
        Outcome::stderr,
        ".* (word|java.home) .*",
        2);
    assertSameLines("-XshowSettings:nonsense -version", Outcome::stderr, "Unrecognized.*", 1);
  }

  @Test
  void theGuestSwitchesItsOwnLog() {
    assertSameLines(
        "-XX:+UseSerialGC Collects true false", ShownSettingsTest::withoutFigures, ".*", 3);
    assertSameLines(
        "-XX:+UseSerialGC -verbose:gc Collects false", ShownSettingsTest::withoutFigures, ".*", 2);
  }

  @Test
  void theOldLogOptionTakesTheDetailsToo() throws IOException {
    Outcome outcome =
        Belljar.run("-XX:+PrintGCDetails", "-Xloggc:gc.log", "-Xverify:none", "Collects")
            .in(folder)
            .run();
    assertEquals("", outcome.stdout());
    assertEquals(
        1,
        outcome.stderr().lines().filter(line -> line.startsWith("belljar: -Xverify:none")).count());
    assertEquals(
        2,
        Files.readAllLines(folder.resolve("gc.log")).stream()
            .filter(line -> line.contains("Pause Full"))
            .count());
  }

  private static String withoutFigures(Outcome outcome) {
    return outcome.stdout().replaceAll("[\\d.]+", "");
  }

  private static void assertSameLines(
      String line, Function<Outcome, String> stream, String pattern, int count) {
    List<String> words = List.of(line.split(" "));
    Outcome expected = Jdk.java().with(words).in(folder).run();
    Outcome actual = Belljar.run().with(words).in(folder).run();
    List<String> lines =
        stream.apply(expected).lines().filter(each -> each.matches(pattern)).toList();
    assertEquals(count, lines.size(), expected.toString());
    assertEquals(
        lines,
        stream.apply(actual).lines().filter(each -> each.matches(pattern)).toList(),
        actual.toString());
    assertEquals(expected.status(), actual.status());
  }
}
