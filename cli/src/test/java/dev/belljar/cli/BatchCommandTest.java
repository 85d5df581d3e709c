package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Talks to one real {@code belljar batch -}, a job at a time, as a program that uses it would. */
class BatchCommandTest {
  @TempDir static Path folder;
  private static Process batch;
  private static Writer jobs;
  private static BufferedReader results;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("open")).resolve("data"), "granted");
    Files.writeString(folder.resolve("secret"), "hidden");
    Files.writeString(
        folder.resolve("submission 1.java"),
        """
        package course;
        import java.nio.file.*;
        class Helper { static void main(int notLaunchable) {} }
        public class Main {
          static int runs;
          static int dive(int n) { return n == 0 ? 0 : 1 + dive(n - 1); }
          public static void main(String... args) throws Exception {
            switch (args[0]) {
              case "echo" -> System.out.print(IO.readln() + ++runs);
              case "exit" -> System.exit(3);
              case "fail" -> System.exit(-1);
              case "dive" -> System.out.print(dive(500_000));
              case "throw" -> throw new IllegalStateException("why");
              case "spin" -> { while (true) {} }
              case "sleep" -> Thread.sleep(1_000_000);
              case "hoard" -> System.out.print(new long[100 << 20].length);
              case "flood" -> { while (true) System.out.print("x"); }
              default -> System.out.print(Files.readString(Path.of(args[0])));
            }
          }
        }
        """);
    batch =
        Command.of(Belljar.LAUNCHER, "batch", "--allow-read=open", "--parallel", "2", "-")
            .in(folder)
            .start();
    jobs = batch.outputWriter(UTF_8);
    results = batch.inputReader(UTF_8);
  }

  @AfterAll
  static void endsWithItsInput() throws Exception {
    jobs.close();
    assertNull(results.readLine());
    assertEquals("", new String(batch.getErrorStream().readAllBytes(), UTF_8));
    assertEquals(0, batch.waitFor());
  }

  /** Apostrophes stand for quotation marks, in the job and in what its result must contain. */
  private static void assertResult(String job, String... parts) throws IOException {
    jobs.append(job.replace('\'', '"')).append("\r\n\n").flush();
    String result = results.readLine().replace('"', '\'');
    for (String part : parts) assertTrue(result.contains(part), result);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ['exit']                       | 'outcome':'exited','exitCode':3
          ['throw']                      | 'exception':{'type':'java.lang.IllegalStateException','message':'why'}
          ['throw']                      | 'outcome':'threw','exitCode':1
          ['fail']                       | 'outcome':'exited','exitCode':255
          ['dive']                       | 'type':'java.lang.StackOverflowError'
          ['dive'],'maxStack':'64M'      | 'stdout':'500000'
          ['spin'],'maxCpu':'100ms'      | 'outcome':'cpu-limit','exitCode':null
          ['sleep'],'maxTime':'100ms'    | 'outcome':'time-limit'
          ['hoard'],'maxHeap':'16m'      | 'outcome':'memory-limit'
          ['flood'],'maxOutput':'3'      | 'outcome':'output-limit','exitCode':null,'stdout':'xxx'
          ['open/data']                  | 'stdout':'granted'
          ['secret']                     | --allow-read=
          ['exit'],'maxHeap':'much'      | 'outcome':'invalid'
          """)
  void eachOutcomeIsReported(String arguments, String expected) throws IOException {
    assertResult(
        "{'id':'x','source':'submission 1.java','args':" + arguments + "}", "{'id':'x'", expected);
  }

  @Test
  void optionsAreEachJobsOwn() throws IOException {
    Files.writeString(
        folder.resolve("Opinion.java"),
        "void main() { assert false : System.getProperty(\"word\"); }");
    for (int i = 0; i < 4; i++) {
      assertResult("{'source':'Opinion.java'}", "'outcome':'exited'");
      assertResult("{'source':'Opinion.java','options':['-ea','-Dword=why']}", "'message':'why'");
    }
    assertResult(
        "{'source':'Opinion.java','options':['-D=']}", "'outcome':'invalid'", "-Dname=value");
  }

  @Test
  void eachJobStartsAfresh() throws IOException {
    for (int i = 0; i < 6; i++)
      assertResult(
          "{'id':" + i + ",'source':'submission 1.java','args':['echo'],'stdin':'\u4e16'}",
          "{'id':" + i + ",",
          "'stdout':'\u4e161'");
  }

  @Test
  void aSourceIsCompiledAgainWhenItChanges() throws IOException {
    Files.writeString(folder.resolve("Draft.java"), "void main() { IO.print(missing); }");
    assertResult(
        "{'source':'Draft.java'}",
        "'outcome':'compile-error'",
        "Draft.java:1: error: cannot find symbol");
    Files.writeString(folder.resolve("Draft.java"), "\uFEFFvoid main() { IO.print(1); }");
    assertResult("{'source':'Draft.java'}", "'stdout':'1'");
    Files.writeString(
        folder.resolve("Draft.java"), "void main() { IO.print(2); }", StandardCharsets.UTF_16);
    assertResult("{'source':'Draft.java'}", "'stdout':'2'");
  }

  @Test
  void classesAreLoadedAgainWhenTheyChange() throws Exception {
    for (String version : List.of("old", "new")) {
      Path source =
          Files.writeString(
              folder.resolve("Versioned.java"), "void main() { IO.print(\"" + version + "\"); }");
      Jdk.compile(folder.resolve("classes"), List.of(source));
      for (int i = 0; i < 20; i++)
        assertResult("{'classpath':['classes'],'main':'Versioned'}", "'stdout':'" + version + "'");
    }
  }

  @Test
  void badUsageIsExplained() {
    assertEquals(
        "belljar: unknown option '--allow-everything' (see 'belljar batch --help')\n",
        Command.of(Belljar.LAUNCHER, "batch", "--allow-everything", "-").run().stderr());
    assertEquals(1, Command.of(Belljar.LAUNCHER, "batch", "no-such-file").run().status());
  }
}
