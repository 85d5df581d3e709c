package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.cli.messages.Resources;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script ./belljar, and what the command does before there is a guest. */
class LauncherScriptTest {
  @TempDir Path folder;

  private static void assertPrintsVersion(Outcome outcome) {
    assertEquals(0, outcome.status(), outcome.stderr());
    assertTrue(outcome.stdout().matches("Belljar \\d\\S+ on JDK 25\\S*\n"), outcome.stdout());
  }

  @Test
  void worksThroughALinkFromAnotherFolder() throws IOException {
    Path bin = Files.createDirectory(folder.resolve("my tools"));
    Files.createSymbolicLink(bin.resolve("bj"), Belljar.LAUNCHER);
    Outcome outcome =
        Command.of("sh", "my tools/bj", "--version")
            .in(folder)
            .variable("JAVA_HOME", bin.toString())
            .run();
    assertPrintsVersion(outcome);
    assertEquals("", outcome.stderr());
  }

  @Test
  void optionsMeantForOtherJvmsDoNotReachTheHost() {
    Command command = Belljar.run("--version");
    for (String name : List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")) {
      command.variable(name, "-XX:+NoSuchFlag \"$(false)\"");
    }
    Outcome outcome = command.run();
    assertPrintsVersion(outcome);
    assertEquals("", outcome.stderr());
  }

  @Test
  void hostOptionsReachTheHostAndItsComplaintsStayOffStandardOutput() {
    Outcome outcome = Belljar.run("--version").variable("BELLJAR_HOST_OPTIONS", "-ea -Xmx1k").run();
    assertEquals("", outcome.stdout());
    assertTrue(outcome.stderr().contains("Too small maximum heap"), outcome.stderr());
  }

  /** The guest ends only once the host's log shows that collection. */
  @Test
  void aHostHeapThatVirtualThreadsHaveGrownIsCollected() throws IOException {
    String source =
        """
        import java.nio.file.*;
        import java.util.concurrent.locks.LockSupport;

        public class Parker {
          public static void main(String[] log) throws Exception {
            for (int i = 0; i < 10_000; i++) Thread.startVirtualThread(LockSupport::park);
            while (!Files.readString(Path.of(log[0])).contains("System.gc()")) Thread.sleep(50);
          }
        }
        """;
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Parker.java"), source)));
    Path log = folder.resolve("collections");

    Outcome outcome =
        Belljar.run("--allow-all", "--max-time=60s", "-Xmx512m", "-cp", folder, "Parker", log)
            .variable("BELLJAR_HOST_OPTIONS", "-Xms8m -Xlog:gc:file=" + log)
            .run();

    assertEquals(new Outcome(0, "", ""), outcome);
  }

  /** The build hides a failed training run, and the host leaves out some lambdas without a word. */
  @Test
  void aColdRunFindsItsClassesAndLambdasInTheHostsCache() throws IOException {
    Jdk.compile(folder, List.of(Repository.resolve("examples/Hello.java")));
    Path log = folder.resolve("loads");

    Outcome outcome =
        Belljar.run("-XX:+DisableAttachMechanism", "-cp", folder, "Hello")
            .variable("BELLJAR_HOST_OPTIONS", "-Xlog:class+load:file=" + log + ":none")
            .run();

    assertEquals(new Outcome(0, "Hello, world!\n", ""), outcome);
    List<String> loads = Files.readAllLines(log);
    assertTrue(loads.contains(Main.class.getName() + " source: shared objects file"));
    assertEquals(
        List.of(),
        loads.stream()
            .filter(line -> line.contains("$$Lambda") && !line.endsWith("shared objects file"))
            .toList());
  }

  @Test
  void helpGoesToStandardOutput() {
    assertTrue(
        Command.of(Belljar.LAUNCHER, "--help").run().stdout().contains("belljar run --help"));
    assertEquals(
        new Outcome(0, Resources.text("run-help.txt") + "\n", ""), Belljar.run("--help").run());
  }

  @Test
  void mistakesGetOneLine() {
    assertEquals(
        new Outcome(
            1, "", "belljar: unknown command 'Main' (try 'belljar run ...' or 'belljar --help')\n"),
        Command.of(Belljar.LAUNCHER, "Main", "argument").run());
    assertEquals(
        new Outcome(
            1, "", "belljar: invalid option '-Xmx1q': expected a size such as 512k, 64m or 2g\n"),
        Belljar.run("-Xmx1q", "Main").run());
  }

  @Test
  @Tag("long")
  void buildsOnceForConcurrentRunsAndAgainAfterAnEdit() throws IOException {
    Path checkout = copyOfRepository(folder.resolve("a fresh clone"));
    Path launcher = checkout.resolve("belljar");
    CompletableFuture<Outcome> rival =
        CompletableFuture.supplyAsync(Command.of(launcher, "--version")::run);
    List<Outcome> outcomes = List.of(Command.of(launcher, "--version").run(), rival.join());
    outcomes.forEach(LauncherScriptTest::assertPrintsVersion);
    assertEquals(1, outcomes.stream().filter(run -> run.stderr().contains("building")).count());

    Files.writeString(
        checkout.resolve("cli/src/main/resources/dev/belljar/cli/run-help.txt"), "edited");
    assertEquals("edited\n", Command.of(launcher, "run", "--help").run().stdout());

    Files.delete(checkout.resolve("cli/src/main/java/dev/belljar/cli/About.java"));
    Outcome broken = Command.of(launcher, "--version").run();
    assertNotEquals(0, broken.status());
    assertEquals("", broken.stdout());
    assertTrue(broken.stderr().contains("the build failed"), broken.stderr());
  }

  private static Path copyOfRepository(Path copy) throws IOException {
    try (Stream<Path> files = Files.walk(Repository.root())) {
      for (Path file : files.map(Repository.root()::relativize).toList()) {
        if (!file.toString().matches("\\.git/.*|(\\w+/)?target/.*")) {
          Files.copy(
              Repository.root().resolve(file),
              copy.resolve(file),
              StandardCopyOption.COPY_ATTRIBUTES);
        }
      }
    }
    return copy;
  }
}
