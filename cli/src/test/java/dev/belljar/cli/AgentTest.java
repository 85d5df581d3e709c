package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Java agents, beside HotSpot. */
class AgentTest {
  private static final Path SOURCES = Repository.resolve("cli/src/test/resources/agents");

  @TempDir static Path folder;

  @BeforeAll
  static void build() throws IOException {
    Path spy = folder.resolve("spy");
    Path app = folder.resolve("app");
    Jdk.compile(spy, List.of(SOURCES.resolve("Spy.java")));
    Jdk.compile(app, List.of(SOURCES.resolve("Main.java"), SOURCES.resolve("module-info.java")));
    Jdk.jar(
        folder.resolve("spy.jar"),
        spy,
        "Premain-Class: Spy",
        "Can-Redefine-Classes: true",
        "Can-Retransform-Classes: true");
    Jdk.jar(folder.resolve("app.jar"), app, "Main-Class: demo.Main");
    Jdk.jar(
        folder.resolve("both.jar"),
        app,
        "Main-Class: demo.Main",
        "Launcher-Agent-Class: Spy",
        "Class-Path: spy.jar");
    Path extra = Files.createDirectory(folder.resolve("extra"));
    Files.createFile(extra.resolve("extra.txt"));
    Jdk.jar(folder.resolve("extra.jar"), extra);
  }

  @ParameterizedTest
  @CsvSource({
    "-javaagent:spy.jar -javaagent:spy.jar=plain=first -javaagent:spy.jar=first=again -jar app.jar, again",
    "-javaagent:spy.jar=plain=first -p app.jar -m demo/demo.Main, first",
    "-jar both.jar, later"
  })
  void anAgentSeesAndDoesWhatItWouldOnHotSpot(String commandLine, String rewritten) {
    List<String> words = List.of(commandLine.split(" "));
    Outcome expected = Jdk.java().with(words).in(folder).run();
    assertTrue(expected.stdout().contains("\n" + rewritten + "\n"), expected::toString);
    assertEquals(expected, Belljar.run("--allow-read=extra.jar").with(words).in(folder).run());
  }

  @Test
  void whatIsUnsupportedSaysSo() {
    String expected =
        "premain limits\n[false, false, false, false]\n" + "unsupported\n".repeat(4) + "16\n";
    assertEquals(
        new Outcome(0, expected, ""),
        Belljar.run("-javaagent:spy.jar=limits", "-jar", "app.jar").in(folder).run());
  }

  @Test
  void aJarThatIsNoAgentIsNamed() {
    Outcome outcome = Belljar.run("-javaagent:app.jar", "-jar", "app.jar").in(folder).run();
    assertEquals(1, outcome.status());
    assertTrue(outcome.stderr().contains("app.jar has no Premain-Class"), outcome.stderr());
  }

  @Test
  void jacocoRecordsTheSameCoverage() throws IOException {
    Path out = Files.createDirectory(folder.resolve("out"));
    String agent =
        "-javaagent:" + Belljar.library("org.jacoco.agent") + "=sessionid=s,destfile=out/";
    assertEquals(
        Jdk.java(agent + "hotspot", "-jar", "app.jar").in(folder).run(),
        Belljar.run("--allow-write=out", agent + "belljar", "-jar", "app.jar").in(folder).run());
    String expected = probesIn(out.resolve("hotspot"));
    assertTrue(expected.contains("demo/Main$Collatz"), expected);
    assertEquals(expected, probesIn(out.resolve("belljar")));
  }

  /** The classes and their probes follow a header, the session's name "s", and its two times. */
  private static String probesIn(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1).substring(5 + 4 + 2 * Long.BYTES);
  }
}
