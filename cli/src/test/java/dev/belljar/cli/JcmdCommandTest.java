package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
import org.junit.jupiter.api.io.TempDir;
import org.netbeans.lib.profiler.heap.HeapFactory;

class JcmdCommandTest {
  @TempDir Path folder;

  private Outcome jcmd(String... words) {
    return Command.of(Belljar.LAUNCHER, "jcmd", "leak.sock").with(List.of(words)).in(folder).run();
  }

  @Test
  void aRunningGuestAnswers() throws Exception {
    Jdk.compile(folder, List.of(Repository.resolve("examples/Leak.java")));
    Process guest = Belljar.run("--control=leak.sock", "--max-time=3m", "Leak").in(folder).start();
    try (BufferedReader output = guest.inputReader()) {
      assertEquals("The plugin is no longer in use. Press Enter to end.", output.readLine());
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
          jcmd("GC.paths").stdout().lines().toList());
      assertTrue(jcmd("Thread.print").stdout().contains("at Leak.main(Leak.java:"));
      assertTrue(jcmd("VM.classloaders").stdout().contains("\n  'plugin' @"));
      assertTrue(jcmd("GC.class_histogram").stdout().matches("(?s).* 1 +\\d+  Leak\\$1\n.*"));
      assertEquals(0, jcmd("GC.heap_dump", "leak.hprof").status());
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
    assertEquals(ExitStatus.BAD_USAGE, jcmd("Thread.print").status());
  }

  @Test
  void theSocketReplacesNoFile() throws Exception {
    Path taken = Files.writeString(folder.resolve("taken"), "precious");
    assertThrows(UsageException.class, () -> new ControlSocket(taken).close());
    assertEquals("precious", Files.readString(taken));
  }
}
