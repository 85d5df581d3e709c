package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.cli.messages.ExitStatus;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a report is written, and how large it gets. {@link ReportPageTest} looks at one. */
class ReportTest {
  static final Path PROGRAM = Repository.resolve("cli/src/test/resources/report/Reported.java");

  @TempDir static Path folder;

  @BeforeAll
  static void compile() {
    Jdk.compile(
        folder,
        List.of(
            PROGRAM,
            PROGRAM.resolveSibling("Troubled.java"),
            Repository.resolve("examples/Leak.java"),
            Repository.resolve("examples/Hoard.java")));
  }

  private static void assertReportSays(String... texts) throws Exception {
    String page = Files.readString(folder.resolve("run.html"));
    assertTrue(page.endsWith("</html>\n"));
    for (String text : texts) assertTrue(page.contains(text), text);
  }

  @Test
  void aSignalLeavesAReportWithWhatHeldTheLoader() throws Exception {
    Process guest = Belljar.run("--report=run.html", "--max-time=3m", "Leak").in(folder).start();
    try (BufferedReader output = guest.inputReader()) {
      assertTrue(output.readLine().contains("no longer in use"));
      guest.toHandle().destroy();
      assertEquals(143, guest.waitFor());
    } finally {
      guest.destroyForcibly();
    }
    assertReportSays(
        "status 143 after SIGTERM", "  .threadLocals -> ", ".classLoader -> loader 'plugin'");
  }

  @Test
  void aLimitLeavesAReportWithTheStack() throws Exception {
    Process guest = Belljar.run("--report=run.html", "--max-time=1s", "Leak").in(folder).start();
    try {
      assertEquals(ExitStatus.KILLED, guest.waitFor());
    } finally {
      guest.destroyForcibly();
    }
    assertReportSays(
        "killed at its limit on wall time, 1 s", "where the guest was", "were reachable");
  }

  @Test
  void aFullHeapLeavesAReportWithItsExplanation() throws Exception {
    assertEquals(
        1, Belljar.run("--report", "run.html", "-Xmx16m", "Hoard").in(folder).run().status());
    assertReportSays(
        "threw java.lang.OutOfMemoryError",
        "by the static fields of Hoard",
        "Hoard.main(Hoard.java:11)");
  }

  @Test
  void everyThreadsErrorIsThereWhole() throws Exception {
    assertEquals(0, Belljar.run("--report=run.html", "Troubled").in(folder).run().status());
    assertReportSays(
        "Uncaught in thread \\\"loud\\\"",
        "Troubled$Wordy: first line\\n" + "long ".repeat(4000) + "last words",
        "Uncaught in thread \\\"quiet\\\"",
        "java.lang.IllegalStateException: unheard");
    assertFalse(Files.readString(folder.resolve("run.html")).contains("private output"));
  }

  @ParameterizedTest
  @CsvSource({
    "Absent, Could not find or load main class Absent",
    "Broken.java, Broken.java:1: error: cannot find symbol",
    "--add-modules=absent Troubled, Module absent not found"
  })
  void aLaunchThatFailsLeavesItsMessage(String words, String message) throws Exception {
    Files.writeString(folder.resolve("Broken.java"), "void main() { missing(); }");
    assertEquals(
        1,
        Belljar.run("--report=run.html").with(List.of(words.split(" "))).in(folder).run().status());
    assertReportSays("could not be launched", message);
  }

  @Test
  void aFloodOfLongNamesStaysUnderTenMegabytes() throws Exception {
    assertEquals(
        new Outcome(0, "", ""),
        Belljar.run("--report=run.html", "Reported", "flood").in(folder).run());
    assertReportSays("(all later loaders)");
    long size = Files.size(folder.resolve("run.html"));
    assertTrue(size > 6_000_000 && size < 8_000_000, size + " bytes");
  }

  @Test
  void aBadPathIsRefusedAndNoOtherFileIsReplaced() throws Exception {
    Path source = Files.writeString(folder.resolve("Main.java"), "precious");
    for (Path bad : List.of(source, folder, folder.resolve("absent/run.html")))
      assertTrue(
          Belljar.run("--report=" + bad, "Hoard")
              .in(folder)
              .run()
              .stderr()
              .startsWith("belljar: cannot write the report " + bad + ": "));
    assertEquals("precious", Files.readString(source));
  }
}
