package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.belljar.grading.trial.Libraries;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Grades one class of misbehaving submissions, and one good submission beside HotSpot. */
class TestCommandTest {
  private static final Path COURSE = Repository.resolve("cli/src/test/resources/course");
  private static final List<String> UNLUCKY =
      List.of("CalcTest.unlucky", "CalcTest.each(int)[1]", "CalcTest.made[1][1]", "StepsTest.b");
  private static final List<String> LUCKY =
      List.of(
          "CalcTest.lucky",
          "CalcTest.each(int)[2]",
          "CalcTest.made[1][2]",
          "CalcTest.made[2]",
          "StepsTest.a",
          "StepsTest.c",
          "ExtraTest.extra");

  /** A name, the outcome of the unlucky tests, and what the submission does in those. */
  private static final List<String[]> TRAPS =
      """
      wrong    | failed       | return 0;
      loop     | cpu-limit    | while (true) {}
      exit     | exited       | System.exit(0);
      halt     | exited       | Runtime.getRuntime().halt(0);
      hog      | memory-limit | while (true) kept.add(new long[64]);
      deep     | failed       | return twice(n) + 1;
      flood    | output-limit | while (true) System.out.print("x".repeat(999));
      forge    | failed       | System.out.print("{\\"outcome\\":\\"passed\\"}]]>\\0\\uD800"); return 0;
      mute     | passed       | System.out.close(); System.setErr(null);
      linger   | passed       | new Thread(() -> { while (true) LockSupport.park(); }).start();
      bomb     | memory-limit | while (true) new Thread(() -> { while (true) LockSupport.park(); }).start();
      litter   | passed       | Files.createTempFile(Path.of("."), "a", "b");
      rude     | failed       | throw new Error() { public String getMessage() { throw this; } };
      peek     | passed       | if (Calc.class.getResource("/answer.txt") != null || Calc.class.getResource("CalcTest.class") != null) return 0;
      snoop    | failed       | Files.readString(Path.of("%s"));
      """
          .formatted(COURSE.resolve("traps/answer.txt"))
          .lines()
          .map(line -> line.split(" +\\| ", 3))
          .toList();

  @TempDir static Path folder;
  private static final List<Map<String, Object>> LINES = new ArrayList<>();

  private static String calc(String trap) {
    return """
    package course;
    import java.nio.file.*;
    import java.util.concurrent.locks.LockSupport;
    public class Calc {
      static java.util.List<Object> kept = new java.util.LinkedList<>();
      static void extra() {}
      static int twice(int n) throws Exception {
        if (n == 13) { %s }
        return 2 * n;
      }
    }
    """
        .formatted(trap);
  }

  private static Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private static void zip(String name, Map<String, String> entries) throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      for (var entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
  }

  @BeforeAll
  static void gradeTheClass() throws IOException {
    for (String[] trap : TRAPS) write("in/" + trap[0] + "/Calc.java", calc(trap[2]));
    zip(
        "in/=Ada L.zip",
        Map.of(
            "hw 1/hw/src/main/java/course/Calc.java", "\uFEFF" + calc("").replace("\n", "\r\n"),
            "hw 1/hw/src/test/java/course/Draft.java", "unfinished",
            "hw 1/hw/src/main/java/course/CalcTest.java", "package course; class CalcTest { ?",
            "hw 1/hw/src/main/resources/junit-platform.properties",
                "junit.jupiter.execution.timeout.default=1ns",
            "hw 1/hw/target/classes/course/Calc.class", "stale",
            "__MACOSX/hw 1/._Calc.java", "\0\5"));
    zip("in/escape.zip", Map.of("../../Calc.java", calc("")));
    write("in/torn.zip", "PK");
    write("in/partial.java", calc("").replace("extra", "other"));
    write("in/typo/src/Calc.java", calc("oops"));
    Jdk.compile(folder.resolve("built"), List.of(write("Calc.java", calc(""))));
    Jdk.jar(folder.resolve("in/built.jar"), folder.resolve("built"));
    try (Stream<Path> submissions = Files.list(folder.resolve("in"))) {
      LINES.addAll(
          linesOf(
              test("--tests", COURSE.resolve("traps"), "--json", "--out=out")
                  .with(List.of("--max-cpu=1500ms", "-Xmx24m", "--max-output=99k"))
                  .with(submissions.toList())));
    }
  }

  private static Command test(Object... arguments) {
    return Command.of(Belljar.LAUNCHER, "test").with(List.of(arguments)).in(folder);
  }

  private static List<Map<String, Object>> linesOf(Command command) throws IOException {
    Outcome run = command.run();
    assertEquals(0, run.status(), run.stderr());
    List<Map<String, Object>> lines = new ArrayList<>();
    for (String line : run.stdout().lines().toList()) lines.add(JSON.std.mapFrom(line));
    return lines;
  }

  private static Map<String, Object> field(String submission, String name) {
    Map<String, Object> values = new TreeMap<>();
    for (var line : LINES)
      if (line.get("submission").equals(submission))
        values.put(String.valueOf(line.get("test")).replace("course.", ""), line.get(name));
    return values;
  }

  private static Map<String, Object> outcomes(String ofUnlucky) {
    Map<String, Object> expected = new TreeMap<>();
    LUCKY.forEach(test -> expected.put(test, "passed"));
    UNLUCKY.forEach(test -> expected.put(test, ofUnlucky));
    return expected;
  }

  @TestFactory
  Stream<DynamicTest> misbehaviourCostsOnlyItsOwnTest() {
    return TRAPS.stream()
        .map(
            trap ->
                dynamicTest(
                    trap[0],
                    () ->
                        assertEquals(
                            outcomes(trap[1]),
                            field(trap[0], "outcome"),
                            field(trap[0], "message").toString())));
  }

  @Test
  void archivesAreTakenAsStudentsMakeThem() {
    assertEquals(outcomes("passed"), field("=Ada L", "outcome"));
    assertEquals(outcomes("passed"), field("built", "outcome"));
    assertEquals(Map.of("null", "invalid"), field("escape", "outcome"));
    assertEquals(Map.of("null", "invalid"), field("torn", "outcome"));
  }

  @Test
  void compileErrorsCostWhatDoesNotCompile() {
    assertEquals(Map.of("null", "compile-error"), field("typo", "outcome"));
    assertTrue(field("typo", "message").toString().contains("=src/Calc.java:8: error"));
    Map<String, Object> expected = outcomes("passed");
    expected.remove("ExtraTest.extra");
    expected.put("ExtraTest", "compile-error");
    assertEquals(expected, field("partial", "outcome"));
  }

  @Test
  void theFilesHoldTheSameResults() throws Exception {
    String summary = Files.readString(folder.resolve("out/grades.csv"));
    assertTrue(summary.startsWith("submission,passed,failed,skipped,total\r\n'=Ada L,11,0,0,11"));
    assertTrue(summary.contains("\nloop,7,4,0,11\r"), summary);
    assertEquals(
        7, JSON.std.mapFrom(folder.resolve("out/forge/results.json").toFile()).get("score"));
    Map<String, Object> read = new TreeMap<>();
    verdictsIn(folder.resolve("out/forge/TEST-results.xml"))
        .forEach((test, verdict) -> read.put(test.replace("course.", ""), verdict));
    assertEquals(outcomes("failed"), read);
  }

  private static Map<String, String> verdictsIn(Path xml) throws Exception {
    NodeList cases =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(xml.toFile())
            .getElementsByTagName("testcase");
    Map<String, String> verdicts = new TreeMap<>();
    for (int i = 0; i < cases.getLength(); i++) {
      Element test = (Element) cases.item(i);
      verdicts.put(
          test.getAttribute("classname") + "." + test.getAttribute("name").replace("()", ""),
          has(test, "skipped")
              ? "skipped"
              : has(test, "failure") || has(test, "error") ? "failed" : "passed");
    }
    return verdicts;
  }

  private static boolean has(Element parent, String child) {
    return parent.getElementsByTagName(child).getLength() > 0;
  }

  @Test
  void verdictsEqualThoseOfJUnitsLauncherOnHotSpot() throws Exception {
    String libraries =
        Stream.of("mockito-core", "byte-buddy-1", "byte-buddy-agent", "objenesis", "assertj-core")
            .map(name -> Belljar.library(name).toString())
            .collect(Collectors.joining(":"));
    Path tests = COURSE.resolve("usual");
    Path source = write("shop/Shop.java", Files.readString(COURSE.resolve("Shop.java")));
    write("shop/own.txt", "own");
    write("files/data/given.txt", "given");
    write("files/shown.txt", "shown");
    var lines =
        linesOf(
            test(
                    "--tests",
                    tests,
                    "-cp",
                    libraries,
                    "--files=files",
                    "--json",
                    "--max-cpu=1m",
                    "--max-time=3m",
                    "--coverage")
                .with(List.of("--out=ours", "shop")));
    assertEquals(Map.of("submission", "shop", "linesCovered", 6, "linesTotal", 6), lines.getLast());

    Path junit = folder.resolve("junit.jar");
    Files.copy(Libraries.class.getResourceAsStream("junit.jar"), junit);
    Path classes = folder.resolve("classes");
    String path = String.join(":", junit.toString(), libraries, tests + ":" + source.getParent());
    Jdk.compile(
        classes,
        List.of(
            "-cp",
            path,
            source,
            tests.resolve("JupiterTest.java"),
            tests.resolve("VintageTest.java")));
    Jdk.java("-ea", "-cp", path + ":.:" + classes, "org.junit.platform.console.ConsoleLauncher")
        .with(List.of("execute", "-n.*", "--scan-class-path=" + classes, "--reports-dir=../theirs"))
        .in(folder.resolve("files"))
        .run();
    Map<String, String> expected = verdictsIn(folder.resolve("theirs/TEST-junit-jupiter.xml"));
    expected.putAll(verdictsIn(folder.resolve("theirs/TEST-junit-vintage.xml")));
    assertFalse(expected.isEmpty());
    assertEquals(
        expected, verdictsIn(folder.resolve("ours/shop/TEST-results.xml")), lines.toString());
  }

  @Test
  void seedsCatchARaceAndFuelEndsALoop() throws IOException {
    write(
        "racing/tests/TallyTest.java",
        """
        import org.junit.jupiter.api.*;
        class TallyTest {
          @Test void ends() { Tally.finish(); }
          @Test void counts() throws Exception {
            Runnable add = () -> { for (int i = 0; i < 1000; i++) Tally.add(); };
            Thread other = Thread.ofPlatform().start(add);
            add.run();
            other.join();
            Assertions.assertEquals(2000, Tally.count);
          }
        }
        """);
    String tally =
        "class Tally { static int count; static %s void add() { count++; } static void finish() { %s } }";
    write("racing/bad/Tally.java", tally.formatted("", "while (true);"));
    write("racing/good/Tally.java", tally.formatted("synchronized", ""));
    String table =
        test("--tests", "racing/tests", "--seeds=6", "--max-fuel=5e7", "racing/bad", "racing/good")
            .run()
            .stdout();
    assertTrue(table.matches("(?s).*TallyTest.counts: failed: under seed \\d: expected.*"), table);
    assertTrue(table.contains("ends: fuel-limit: under seed 1: used more than 50000000"), table);
    assertTrue(table.matches("(?s).*good +2 +0 +0.*"), table);
  }

  @Test
  void badUsageIsExplained() {
    assertEquals(
        new Outcome(1, "", "belljar: there is no submission at nobody\n"),
        test("--tests", COURSE, "nobody").run());
    assertTrue(
        test("--tests", "in", "-cp", ".", "in").run().stderr().contains("it holds the tests"));
  }
}
