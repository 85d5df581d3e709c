package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** How daemons start and end, and what becomes of their callers. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DaemonLifeTest {
  private static final String HOST_OPTIONS = "BELLJAR_HOST_OPTIONS";

  @TempDir static Path classes;
  @TempDir Path folder;
  private Daemons daemons;

  @BeforeAll
  static void compile() {
    Daemons.compileProbe(classes);
  }

  @BeforeEach
  void open() throws IOException {
    // The path is longer than a socket's may be.
    daemons = new Daemons(Files.createDirectory(folder.resolve("runtime ".repeat(15))), classes);
  }

  @AfterEach
  void stop() {
    daemons.close();
  }

  private static void assertEchoes(Command run) {
    assertEquals(
        new Outcome(0, "1 a b", ""), run.with(List.of("Probe", "echo", "a")).input("b").run());
  }

  private static Process startWaiting(Command run) throws IOException {
    Process client = run.with(List.of("Probe", "wait")).start();
    assertEquals("ready", client.inputReader().readLine());
    return client;
  }

  private static void assertFinishes(Process client) throws IOException, InterruptedException {
    client.outputWriter().append("done\n").close();
    assertEquals(List.of("done", "hook"), client.inputReader().lines().toList());
    assertEquals(0, client.waitFor());
  }

  @Test
  void manyFirstCallersShareOneDaemon() throws Exception {
    assertEquals(new Outcome(3, "no daemon is running\n", ""), daemons.ask("status"));
    List<Process> clients = new ArrayList<>();
    for (int i = 0; i < 12; i++) clients.add(daemons.run("Probe", "echo", i).start());
    for (int i = clients.size() - 1; i >= 0; i--) {
      clients.get(i).outputWriter().append("in" + i).close();
      assertEquals("1 " + i + " in" + i, clients.get(i).inputReader().readAllAsString());
      assertEquals(0, clients.get(i).waitFor());
    }
    assertEquals(1, daemons.all().size());
    assertEquals(clients.size(), daemons.finished());
  }

  @Test
  void stopLetsARunningProgramFinish() throws Exception {
    Process client = startWaiting(daemons.run());
    ProcessHandle daemon = daemons.all().getFirst();
    assertTrue(daemons.ask("stop").stdout().endsWith("(1 running)\n"));
    assertEquals(List.of(), daemons.all());
    assertFinishes(client);
    Daemons.awaitEnd(daemon);
    assertArrayEquals(new String[0], daemons.runtime().resolve("belljar").toFile().list());
  }

  @Test
  void theCallerHearsOfTheDaemonsDeathAndTheNextStartsAnother() throws Exception {
    Process client = startWaiting(daemons.run());
    daemons.all().getFirst().destroyForcibly();
    assertEquals(70, client.waitFor());
    assertTrue(
        client.errorReader().readLine().startsWith("belljar: the daemon has died; its log is "));
    assertEchoes(daemons.run());
    assertEquals(1, daemons.finished());
  }

  @Test
  void theGuestAndItsConfinedChildrenDieWithTheCaller() throws Exception {
    Process client = daemons.run("--allow-run", "Probe", "wait", 1000).start();
    ProcessHandle child =
        ProcessHandle.of(Long.parseLong(client.inputReader().readLine())).orElseThrow();
    client.toHandle().destroyForcibly();
    Daemons.awaitEnd(child);
    Daemons.await(() -> daemons.finished() == 1);
  }

  @Test
  void leavesWhenIdle() throws Exception {
    Process client =
        startWaiting(daemons.run().variable(HOST_OPTIONS, "-Dbelljar.daemon.idle=1ms"));
    Thread.sleep(1500);
    ProcessHandle daemon = daemons.all().getFirst();
    assertFinishes(client);
    Daemons.awaitEnd(daemon);
  }

  @Test
  void leavesWhenTheBuildChanges() throws Exception {
    Path build = folder.resolve("build-1");
    Path current = Files.writeString(folder.resolve("current"), build + "\n");
    Process client = startWaiting(daemons.run().variable(HOST_OPTIONS, "-Dbelljar.build=" + build));
    ProcessHandle daemon = daemons.all().getFirst();
    Files.writeString(current, folder.resolve("build-2") + "\n");
    Daemons.await(() -> daemons.all().isEmpty());
    assertFinishes(client);
    Daemons.awaitEnd(daemon);
  }

  @Test
  @Tag("long")
  void onlyFourStay() throws Exception {
    for (int i = 0; i < 6; i++) assertEchoes(daemons.run().variable("TZ", "GMT+" + i));
    Daemons.await(() -> daemons.all().size() == 4);
  }

  @Test
  void aFolderThatIsNotPrivateIsNotUsed() throws IOException {
    Path sockets = Files.createDirectory(daemons.runtime().resolve("belljar"));
    Files.setPosixFilePermissions(sockets, PosixFilePermissions.fromString("rwxrwx---"));
    String warning =
        "belljar: running without the daemon: "
            + sockets
            + " is not a folder that only you can use\n";
    assertEquals(new Outcome(5, "", warning), daemons.run("Probe", "exit", 5).run());
    assertArrayEquals(new String[0], sockets.toFile().list());

    Files.delete(sockets);
    Files.createSymbolicLink(sockets, Files.createTempDirectory(folder, "private"));
    Outcome linked = daemons.run("Probe", "exit", 5).run();
    assertEquals(5, linked.status());
    assertTrue(linked.stderr().contains("cannot open the folder"), linked.stderr());
  }

  @Test
  void aDaemonThatCannotStartIsDoneWithout() throws IOException {
    Outcome outcome =
        daemons.run("Probe", "exit", 5).variable(HOST_OPTIONS, "-Dbelljar.daemon.idle=soon").run();
    assertEquals(5, outcome.status());
    Path log = Path.of(outcome.stderr().substring(outcome.stderr().indexOf('/')).strip());
    assertTrue(Files.readString(log).contains("expected a positive time"), outcome.stderr());
  }
}
