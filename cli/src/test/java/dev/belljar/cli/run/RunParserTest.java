package dev.belljar.cli.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunParserTest {
  @TempDir Path folder;

  private Request.Run parse(String line, Map<String, String> variables) {
    return (Request.Run)
        RunParser.parse(List.of(line.split(" ")), new RemoteCaller(folder, variables, ""));
  }

  private Request.Run parse(String line) {
    return parse(line, Map.of());
  }

  private List<String> classPathOf(Request.Run run) {
    return run.settings().classPath().stream()
        .map(entry -> folder.relativize(entry).toString())
        .toList();
  }

  @Test
  void defaultsAreThoseOfJava() {
    Request.Run run = parse("Main");
    assertEquals(List.of(""), classPathOf(run));
    assertEquals(Limits.none().heap(), run.settings().limits().heap());
    assertEquals(Limits.FOREVER, run.settings().limits().time());
  }

  @Test
  void guestArgumentsAreNeverInterpreted() {
    assertEquals(
        "Main --help @file @@x -Xmx1 --",
        parse("-Xint Main --help @file @@x -Xmx1 --").program().toString());
  }

  @Test
  void anArgumentFileMayHoldTheMainClass() throws IOException {
    Files.writeString(folder.resolve("options"), "-cp 'b c'\nMain first");
    Request.Run run = parse("@options @second");
    assertEquals(List.of("b c"), classPathOf(run));
    assertEquals("Main first @second", run.program().toString());
    assertEquals("@x", parse("--disable-@files @x").program().toString());
    assertEquals("@x", parse("@@x").program().toString());
  }

  @Test
  void theLastClassPathWinsAndAJarBeatsAll() throws IOException {
    Map<String, String> variables = Map.of("CLASSPATH", "variable");
    assertEquals(List.of("variable"), classPathOf(parse("Main", variables)));
    assertEquals(List.of("b"), classPathOf(parse("-cp a --class-path=b Main", variables)));
    assertEquals(List.of("d"), classPathOf(parse("-classpath a -Djava.class.path=d Main")));
    Files.createFile(folder.resolve("app.jar"));
    assertEquals(List.of("app.jar"), classPathOf(parse("-jar -cp a app.jar")));
  }

  @Test
  void wildcardsStandForJarsOnly() throws IOException {
    for (String name : List.of("b.jar", "a.JAR", "c.zip")) Files.createFile(folder.resolve(name));
    assertEquals(
        List.of("x", "", "a.JAR", "b.jar", "missing/*"),
        classPathOf(parse("-cp x::*:missing/* Main")));
  }

  @Test
  void limitsHaveUnits() {
    Limits limits =
        parse("-Xmx2G --max-time 1.5s --max-output=1k --max-threads=3 Main").settings().limits();
    assertEquals(
        List.of(2L << 30, Duration.ofMillis(1500), 1024L, 3),
        List.of(limits.heap(), limits.time(), limits.output(), limits.threads()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -ea                              | nothing to run
          -jar                             | -jar needs the path
          -jar missing.jar                 | cannot read the jar file missing.jar
          --source 25 missing              | cannot read the source file missing
          -jar -m app                      | only one of
          @missing                         | cannot read the argument file
          -cp                              | needs a value
          -cp -ea Main                     | needs a value
          --module=                        | needs a value
          --frobnicate Main                | unknown or unsupported option
          --allow-all=no Main              | expected --allow-all alone
          -XX:+Frobnicate -version         | unknown or unsupported option
          - Main                           | unknown or unsupported option
          --max-time=30 Main               | expected a positive time
          --max-time=0s Main               | expected a positive time
          --add-opens java.base Main       | expected MODULE/PACKAGE=TARGET
          --add-reads a= Main              | expected MODULE=TARGET
          --patch-module java.sql=x Main   | cannot be patched
          """)
  void badOptionsAreExplained(String line, String explanation) {
    String message = assertThrows(IllegalArgumentException.class, () -> parse(line)).getMessage();
    assertTrue(message.contains(explanation), message);
  }
}
