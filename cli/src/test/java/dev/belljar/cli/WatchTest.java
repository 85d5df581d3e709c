package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.cli.messages.ExitStatus;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Versions;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code belljar run --watch}. The limit on time only guards against hangs. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WatchTest {
  private static final String PROGRAM =
      """
       public class Subject {
         static int count;
         public static void main(String[] arguments) throws Exception {
           while (System.in.read() >= 0) System.out.println(answer(++count));
         }
      -  static String answer(int count) { return count + Words.old(); }
      +  static String answer(int count) { return count + Words.fresh() + Added.word() + Unused.word(); }
       }
       class Words {
      -  static String old() { return " old"; }
      +  static String fresh() { return " fresh"; }
       }
      +class Added { static String word() { return " added"; } }
       class Unused { static String word() { return " unused"; } }
      """;

  @TempDir Path folder;
  private Versions versions;
  private Process guest;
  private BufferedReader answers;
  private BufferedReader status;

  @BeforeEach
  void compile() throws IOException {
    versions = Versions.compile(folder, PROGRAM);
  }

  @AfterEach
  void stop() {
    if (guest != null) guest.destroyForcibly();
  }

  @Test
  void aFolderIsSwappedWholeOnceItsFilesAreComplete() throws Exception {
    start("-cp", versions.before(), "Subject");
    Map<String, byte[]> classes = Versions.classesIn(versions.after());
    byte[] words = classes.put("Words", Arrays.copyOf(classes.get("Words"), 50));
    for (var each : classes.entrySet())
      Files.write(versions.before().resolve(each.getKey() + ".class"), each.getValue());
    assertStatus("waiting for Words.class: Truncated class file");
    assertEquals("2 old", ask());
    Files.write(versions.before().resolve("Words.class"), words);
    assertStatus("swapped Subject, Words in ");
    assertEquals("3 fresh added unused", ask());

    Path unfit =
        Versions.compile(folder.resolve("unfit"), " class Words extends Thread {}").after();
    Files.write(versions.before().resolve("Words.class"), Versions.classesIn(unfit).get("Words"));
    assertStatus("not swapped: Words: its superclass would change");
    assertEquals("4 fresh added unused", ask());
    guest.getOutputStream().close();
    assertEquals(0, guest.waitFor());
  }

  @Test
  void aJarThatIsOverwrittenIsSwappedAndOpenedAgain() throws Exception {
    Path jar = Jdk.jar(folder.resolve("app.jar"), versions.before(), "Main-Class: Subject");
    byte[] next =
        Files.readAllBytes(
            Jdk.jar(folder.resolve("next.jar"), versions.after(), "Main-Class: Subject"));
    start("-jar", jar);
    Files.write(jar, Arrays.copyOf(next, next.length / 2));
    assertStatus("waiting for " + jar);
    Files.write(jar, next);
    assertStatus("swapped Subject, Words in ");
    assertEquals("2 fresh added unused", ask());
  }

  @Test
  void aSourceFileCannotBeWatched() {
    Outcome outcome = Belljar.run("--watch", versions.before().resolve("Subject.java")).run();
    assertEquals(ExitStatus.BAD_USAGE, outcome.status());
    assertTrue(outcome.stderr().contains("--watch follows the class path"), outcome.stderr());
  }

  private void start(Object... program) throws IOException {
    guest = Belljar.run("--watch").with(Arrays.asList(program)).start();
    answers = guest.inputReader(UTF_8);
    status = guest.errorReader(UTF_8);
    assertEquals("1 old", ask());
  }

  private String ask() throws IOException {
    guest.getOutputStream().write(0);
    guest.getOutputStream().flush();
    return answers.readLine();
  }

  private void assertStatus(String start) throws IOException {
    String line = status.readLine();
    assertTrue(line.startsWith("belljar: " + start), line);
  }
}
