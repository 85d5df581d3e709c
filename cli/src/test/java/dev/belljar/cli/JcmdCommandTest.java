package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.belljar.cli.jcmd.ControlSocket;
import dev.belljar.cli.messages.ExitStatus;
import dev.belljar.cli.options.UsageException;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.netbeans.lib.profiler.heap.HeapFactory;

@Timeout(600)
class JcmdCommandTest {
  @TempDir Path folder;

  /** Keeps the test's guests apart from all others of this user's. */
  private Command apart(Command command) {
    return command.variable("BELLJAR_HOST_OPTIONS", "-Djava.io.tmpdir=" + folder).in(folder);
  }

  private Outcome jcmd(String... words) {
    return apart(Command.of(Belljar.LAUNCHER, "jcmd").with(List.of(words))).run();
  }

  private String awaitListing(int guests) {
    while (true) {
      String listing = jcmd().stdout();
      if (listing.lines().count() == guests) return listing;
    }
  }

  @Test
  void eachServedJarAnswers() throws Exception {
    Jdk.compile(
        folder.resolve("classes"),
        List.of(
            Files.writeString(
                folder.resolve("Idle.java"),
                "public class Idle { public static void main(String[] a) throws Exception { Thread.sleep(300_000); } }")));
    Files.createDirectory(folder.resolve("apps"));
    for (String jar : List.of("apps/a.jar", "apps/b.jar"))
      Jdk.tool("jar", "cfe", folder.resolve(jar), "Idle", "-C", folder.resolve("classes"), ".");
    Process serve = apart(Command.of(Belljar.LAUNCHER, "serve", "apps")).start();
    try {
      assertLinesMatch(
          List.of(serve.pid() + "/a.jar .*/apps/a.jar", serve.pid() + "/b.jar .*/apps/b.jar"),
          awaitListing(2).lines().toList());
      assertTrue(jcmd("b.jar", "Thread.print").stdout().contains("\"main\" "));
      assertTrue(jcmd("" + serve.pid(), "Thread.print").stderr().contains("several guests"));
    } finally {
      serve.destroyForcibly().waitFor();
    }
    assertEquals(new Outcome(0, "", "belljar: none of your guests is running\n"), jcmd());
    assertEquals(List.of(), List.of(sockets().toFile().list()));
  }

  @Test
  void aFolderThatOthersCanUseIsRefused() throws Exception {
    Files.setPosixFilePermissions(
        Files.createDirectory(sockets()), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertEquals(
        new Outcome(1, "", "belljar: " + sockets() + " is not a folder that only you can use\n"),
        jcmd());
  }

  private Path sockets() {
    return folder.resolve(".belljar-jcmd-" + new UnixSystem().getUid());
  }

  @Test
  void aRunningGuestAnswers() throws Exception {
    Jdk.compile(folder, List.of(Repository.resolve("examples/Leak.java")));
    Process guest = apart(Belljar.run("--control=leak.sock", "--max-time=3m", "Leak")).start();
    try (BufferedReader output = guest.inputReader()) {
      assertEquals("The plugin is no longer in use. Press Enter to end.", output.readLine());
      assertEquals(guest.pid() + " Leak\n", awaitListing(1));
      assertEquals(
          "rw-------",
          PosixFilePermissions.toString(
              Files.getPosixFilePermissions(folder.resolve("leak.sock"))));
      assertLinesMatch(
          List.of(
              "the live thread \"main\" -> java.lang.Thread",
              "  .threadLocals -> .*",
              ">> the map >>",
              "  .value -> .*Proxy.*",
              "  its class -> .*",
              "  .classLoader -> loader 'plugin' @\\w+"),
          jcmd("Leak", "GC.paths").stdout().lines().toList());
      assertTrue(
          jcmd("" + guest.pid(), "Thread.print").stdout().contains("at Leak.main(Leak.java:"));
      assertTrue(jcmd("leak.sock", "VM.classloaders").stdout().contains("\n  'plugin' @"));
      assertTrue(jcmd("Leak", "GC.retained").stdout().contains("  retained: "));
      assertTrue(
          jcmd("Leak", "GC.class_histogram").stdout().matches("(?s).* 1 +\\d+  Leak\\$1\n.*"));
      assertEquals(0, jcmd("Leak", "GC.heap_dump", "leak.hprof").status());
      assertEquals(
          1,
          HeapFactory.createHeap(folder.resolve("leak.hprof").toFile())
              .getJavaClassByName("Leak$1")
              .getInstancesCount());
      guest.getOutputStream().close();
      assertEquals(0, guest.waitFor());
    } finally {
      guest.destroyForcibly();
    }
    assertFalse(Files.exists(folder.resolve("leak.sock")));
    assertEquals(List.of(), List.of(sockets().toFile().list()));
    assertEquals(ExitStatus.BAD_USAGE, jcmd("Leak", "Thread.print").status());
  }

  @Test
  void theSocketReplacesNoFile() throws Exception {
    Path taken = Files.writeString(folder.resolve("taken"), "precious");
    assertThrows(UsageException.class, () -> ControlSocket.at(taken).close());
    assertEquals("precious", Files.readString(taken));
  }
}
