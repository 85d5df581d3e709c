package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a contest's judge needs of {@code belljar batch}, with one worker that has no grants. */
class JudgeTest {
  @TempDir static Path folder;
  private static Process batch;

  @BeforeAll
  static void start() throws IOException {
    write(
        "Tricks.java",
        """
        import java.nio.file.*;
        long dive(int n) { return n == 0 ? 0 : 1 + dive(n - 1); }
        void main(String[] args) throws Exception {
          switch (args[0]) {
            case "copy" -> System.in.transferTo(System.out);
            case "hoard" -> new Thread(() -> IO.print(new long[1 << 30].length)).start();
            case "daemon" -> Thread.ofPlatform().daemon().start(() -> dive(-1)).join();
            case "dive" -> new Thread(null, () -> dive(Integer.parseInt(args[1])), "", 1 << 24).start();
            case "churn" -> {
              var kept = new byte[5000][];
              for (int i = 0; i < 200_000; i++) kept[i % kept.length] = new byte[1000];
            }
            case "spin" -> { while (true) {} }
            case "fresh" -> Files.createFile(Path.of("mine"));
            case "files" -> {
              Files.copy(Path.of("in/a"), Path.of("b"));
              Files.createSymbolicLink(Path.of("link"), Path.of("b"));
            }
            case "settings" -> { assert false : System.getProperty("p") + System.getenv("V"); }
            case "guess" -> {
              int low = 0, high = 1 << 20;
              while (true) {
                IO.println((low + high) / 2);
                switch (IO.readln()) {
                  case "<" -> high = (low + high) / 2;
                  case ">" -> low = (low + high) / 2;
                  default -> { return; }
                }
              }
            }
            case "judge" -> {
              for (String line; (line = IO.readln()) != null; ) {
                int order = Integer.compare(777, Integer.parseInt(line));
                IO.println("<=>".charAt(order + 1));
                if (order == 0) return;
              }
              System.exit(2);
            }
          }
        }
        """);
    batch = Command.of(Belljar.LAUNCHER, "batch", "-").in(folder).start();
  }

  @AfterAll
  static void stop() throws Exception {
    batch.getOutputStream().close();
    assertEquals(0, batch.waitFor());
  }

  private static void write(String name, String latin1) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), latin1, ISO_8859_1);
  }

  private static Map<String, Object> run(String fields) throws IOException {
    batch.outputWriter(UTF_8).append("{\n" + fields.replace('\'', '"') + "\n}\n").flush();
    return JSON.std.mapFrom(batch.inputReader(UTF_8).readLine());
  }

  private static Map<String, Object> trick(String argumentsAndFields) throws IOException {
    return run("'source':'Tricks.java','args':" + argumentsAndFields);
  }

  private static void assertHas(Object part, Object whole) {
    assertTrue(String.valueOf(whole).contains(part.toString()), String.valueOf(whole));
  }

  @Test
  void aSourceIsAFolderAZipOrAList() throws IOException {
    String helper = "class Helper { static int n = 1; static void main() { IO.print(0); } }";
    write(
        "app/Main.java",
        "class A { void main() {} } public class Main { void main() { IO.print(Helper.n); } }");
    write("app/deep/Aid.java", helper);
    Jdk.jar(folder.resolve("app.zip"), folder.resolve("app"));
    for (String source : List.of("'app'", "'app.zip'", "['app/deep','app/Main.java']"))
      assertEquals("1", run("'source':" + source).get("stdout"), source);
    assertEquals("0", run("'source':'app','main':'Helper'").get("stdout"));
    write("app/deep/Aid.java", helper.replace('1', '2'));
    assertEquals("2", run("'source':'app'").get("stdout"));
  }

  @Test
  void aStrayByteIsAnErrorOnlyInALiteral() throws IOException {
    write("Comment.java", "void main() { IO.print(\"a\" /* \u00f1 */ + \"b\"); }");
    assertEquals("ab", run("'source':'Comment.java'").get("stdout"));
    write("Literal.java", "void main() {\n IO.print(\"a\u00f1o\"); }");
    assertHas("Literal.java:2: error: unmappable", run("'source':'Literal.java'").get("stderr"));
  }

  @Test
  void filesCarryAnyBytes() throws IOException {
    byte[] bytes = new byte[20 << 20];
    new Random(1).nextBytes(bytes);
    Files.write(folder.resolve("big"), bytes);
    assertEquals("exited", trick("['copy'],'stdinFile':'big','stdoutFile':'out'").get("outcome"));
    assertArrayEquals(bytes, Files.readAllBytes(folder.resolve("out")));
    write("odd", "\u00ff");
    assertEquals(List.of("stdout"), trick("['copy'],'stdinFile':'odd'").get("notUtf8"));
    assertNull(trick("['copy'],'stdin':'\uFFFD'").get("notUtf8"));
  }

  @Test
  void eachJobHasAFolderOfItsOwn() throws IOException {
    for (int i = 0; i < 2; i++) assertEquals("exited", trick("['fresh']").get("outcome"));
    assertFalse(Files.exists(folder.resolve("mine")));
    write("in/a", "text");
    var result = trick("['files'],'files':['in'],'collect':['b','link','none']");
    assertEquals(Map.of("b", "text"), result.get("collected"), result.toString());
    assertHas("link=the job left no such file, none=", result.get("notCollected"));
    trick("['files'],'files':{'in/a':'in/a'},'collect':{'b':'answer'}");
    assertEquals("text", Files.readString(folder.resolve("answer")));
  }

  @Test
  void aSeededJobRepeatsAndFuelLimitsIt() throws IOException {
    write("Dice.java", "void main() { IO.print(Math.random() + \" \" + System.nanoTime()); }");
    Map<String, Object> first = run("'source':'Dice.java','seed':5");
    long fuel = ((Number) first.get("fuel")).longValue();
    Map<String, Object> again = run("'source':'Dice.java','seed':5,'maxFuel':" + fuel);
    for (String field : List.of("outcome", "stdout", "fuel"))
      assertEquals(first.get(field), again.get(field));
    assertHas("outcome=fuel-limit", run("'source':'Dice.java','seed':5,'maxFuel':" + (fuel - 1)));
  }

  @Test
  void propertiesVariablesAndAssertionsReachTheJob() throws IOException {
    assertHas(
        "message=1x", trick("['settings'],'properties':{'p':1},'env':{'V':'x'},'assertions':true"));
  }

  @Test
  void anInteractorTalksToItsJobAndSeesItEnd() throws IOException {
    String judge = ",'interactor':{'source':'Tricks.java','args':['judge']}";
    var won = trick("['guess']" + judge);
    assertEquals(0, won.get("exitCode"));
    assertHas("exitCode=0", won.get("interactor"));
    assertHas("exitCode=2", trick("['fresh']" + judge).get("interactor"));
  }

  @Test
  void anErrorInAnyThreadButADaemonIsTheOutcome() throws IOException {
    assertHas("outcome=memory-limit, exitCode=0", trick("['hoard']"));
    assertHas("outcome=threw, exitCode=0", trick("['dive','-1']"));
    assertEquals("exited", trick("['daemon']").get("outcome"));
  }

  @Test
  void memoryIsTheSameInEveryRunAndStacksCount() throws IOException {
    int first = (int) trick("['churn']").get("peakHeapBytes");
    for (int i = 0; i < 3; i++)
      assertEquals(first, (int) trick("['churn']").get("peakHeapBytes"), first / 100.0);
    assertTrue((int) trick("['dive','10']").get("peakStackBytes") < 100_000);
    assertTrue((int) trick("['dive','-1']").get("peakStackBytes") >= 1 << 24);
  }

  @Test
  void aColdJobIsTriedAgainUnlessItCanHaveEffects() throws IOException {
    assertTrue((int) trick("['spin'],'maxCpu':'400ms'").get("attempts") > 1);
    write(
        "spin.json", "{'source':'Tricks.java','args':['spin'],'maxCpu':'50ms'}".replace('\'', '"'));
    String result =
        Command.of(Belljar.LAUNCHER, "batch", "--allow-write=.", "spin.json")
            .in(folder)
            .run()
            .stdout();
    assertHas("cpu-limit", result);
    assertFalse(result.contains("attempts"), result);
  }
}
