package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The JDK's own jdb, against the real launcher. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // Only against hangs.
class JdbTest {
  private static final String AGENT = "-agentlib:jdwp=transport=dt_socket,server=y,address=0";

  @TempDir Path classes;
  private Process guest;
  private Process jdb;

  @BeforeEach
  void compile() throws IOException {
    String source =
        """
        public class Sums {
          static long add(long sum, int next) {
            return sum + next;
          }

          public static void main(String[] args) {
            long sum = 0;
            for (int i = 0; i < 3; i++)
              sum = add(sum, i);
            System.out.println("sum " + sum);
            throw new IllegalStateException("done");
          }
        }
        """;
    Jdk.compile(classes, List.of(Files.writeString(classes.resolve("Sums.java"), source)));
  }

  @AfterEach
  void stop() {
    if (guest != null) guest.destroyForcibly();
    if (jdb == null) return;
    jdb.descendants().forEach(ProcessHandle::destroyForcibly);
    jdb.destroyForcibly();
  }

  @Test
  void attaches() throws Exception {
    guest = Belljar.run(AGENT, "-cp", classes, "Sums").start();
    BufferedReader output = guest.inputReader(UTF_8);
    String line = output.readLine();
    assertTrue(line.matches("Listening for transport dt_socket at address: \\d+"), line);
    startJdb("-attach", "127.0.0.1:" + line.replaceFirst(".*: ", ""));
    expect("VM Started.*main\\[1] ");
    converse("cont");
    assertEquals("sum 103", output.readLine());
    assertEquals(1, guest.waitFor());
  }

  @Test
  void launchesBelljarAsItsJava() throws Exception {
    String options = "home=" + Belljar.LAUNCHER.getParent() + ",options=-cp " + classes;
    startJdb("-connect", "com.sun.jdi.CommandLineLaunch:" + options + ",main=Sums");
    expect("> ");
    converse("run");
  }

  private void startJdb(String... arguments) throws IOException {
    Path command = Path.of(System.getProperty("java.home"), "bin", "jdb");
    jdb = Command.of(command, "-J-Duser.language=en").with(List.of(arguments)).in(classes).start();
    // If jdb falls silent, this ends the wait, and the failure shows what it has said.
    CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(jdb.toHandle()::destroy);
  }

  private void converse(String start) throws IOException {
    type("stop at Sums:3", "Deferring breakpoint Sums:3");
    type(start, "Breakpoint hit: \"thread=main\", Sums.add\\(\\), line=3 bci=0.*main\\[1] ");
    type("where", "\\[1] Sums.add \\(Sums.java:3\\)\\s+\\[2] Sums.main \\(Sums.java:9\\)");
    type("locals", "sum = 0\\s+next = 0");
    // jdb evaluates on another thread, and has no current thread until that one prompts.
    type("set next = 100", "next = 100 = 100.*main\\[1] ");
    type("print Sums.add(20, 22) + \"!\"", "Breakpoint hit.*main\\[1] ");
    type("clear Sums:3", "Removed");
    type("cont", "= \"42!\".*main\\[1] ");
    type("step up", "Step completed: \"thread=main\", Sums.main\\(\\), line=9.*main\\[1] ");
    type("next", "Step completed: \"thread=main\", Sums.main\\(\\), line=8.*main\\[1] ");
    type("print sum", "sum = 100.*main\\[1] ");
    type("threads", "Group main:.*main\\s+running");
    type("cont", "IllegalStateException \\(uncaught\\).*line=11.*main\\[1] ");
    type("cont", "The application exited");
  }

  private void type(String command, String answer) throws IOException {
    jdb.outputWriter(UTF_8).append(command).append('\n').flush();
    expect(answer);
  }

  private void expect(String answer) throws IOException {
    Pattern pattern = Pattern.compile(answer, Pattern.DOTALL);
    StringBuilder said = new StringBuilder();
    while (!pattern.matcher(said).find()) {
      int next = jdb.inputReader(UTF_8).read();
      assertTrue(next >= 0, () -> "jdb did not say " + answer + ", but: " + said);
      said.append((char) next);
    }
  }
}
