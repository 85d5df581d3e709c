package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Java agents, beside HotSpot. */
class AgentTest {
  private static final Path SOURCES = Repository.resolve("cli/src/test/resources/agents");

  @TempDir static Path folder;

  private static Daemons daemons;

  @AfterAll
  static void stopDaemon() {
    daemons.close();
  }

  /** The second run in the daemon finds its classes shared, and their code compiled. */
  private static List<Command> eachWayToRun(String grant) {
    return List.of(Belljar.run(grant), daemons.run(grant), daemons.run(grant));
  }

  @BeforeAll
  static void build() throws IOException {
    daemons = new Daemons(Files.createDirectory(folder.resolve("runtime")), folder);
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

    Path changer = folder.resolve("changer");
    Jdk.compile(changer, List.of(SOURCES.resolve("Changer.java")));
    for (String place : List.of("appended", "listed", "late")) {
      String file =
          "Changer$In"
              + place.substring(0, 1).toUpperCase(Locale.ROOT)
              + place.substring(1)
              + ".class";
      Path classes = Files.createDirectory(folder.resolve(place));
      Files.move(changer.resolve(file), classes.resolve(file));
      Jdk.jar(folder.resolve(place + ".jar"), classes);
    }
    Jdk.jar(
        folder.resolve("changer.jar"),
        changer,
        "Premain-Class: Changer",
        "Agent-Class: Changer",
        "Boot-Class-Path: listed.jar",
        "Can-Redefine-Classes: true",
        "Can-Retransform-Classes: true",
        "Can-Set-Native-Method-Prefix: true");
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
    for (Command run : eachWayToRun("--allow-read=extra.jar"))
      assertEquals(expected, run.with(words).in(folder).run());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-javaagent:changer.jar", "-Djdk.attach.allowAttachSelf=true"})
  void classesAreRedefinedAndRetransformedAsOnHotSpot(String start) {
    List<String> words =
        List.of(
            start,
            "-XX:+EnableDynamicAgentLoading",
            "-Xshare:off",
            "-Xbootclasspath/a:appended",
            "-cp",
            "changer.jar",
            "Changer");
    Outcome expected = Jdk.java().with(words).in(folder).run();
    assertEquals(0, expected.status(), expected::toString);
    for (Command run : eachWayToRun("--allow-read=."))
      assertEquals(expected, run.with(words).in(folder).run());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mockitoMocksFinalClassesStaticsAndTheJdk(boolean attachesItself) {
    String classPath =
        Stream.of("mockito-core", "byte-buddy-1", "byte-buddy-agent", "objenesis")
            .map(name -> Belljar.library(name) + File.pathSeparator)
            .collect(Collectors.joining());
    Jdk.compile(folder.resolve("mocks"), List.of("-cp", classPath, SOURCES.resolve("Mocks.java")));
    List<String> agent = List.of("-javaagent:" + Belljar.library("mockito-core"));
    List<String> program = List.of("-cp", classPath + "mocks", "Mocks");
    String expected = Jdk.java().with(agent).with(program).in(folder).run().stdout();
    assertTrue(expected.contains("mocked 42"), expected);
    for (Command run : eachWayToRun("--allow-all")) {
      Outcome outcome = run.with(attachesItself ? List.of() : agent).with(program).in(folder).run();
      assertEquals(expected, outcome.stdout(), outcome.stderr());
    }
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
