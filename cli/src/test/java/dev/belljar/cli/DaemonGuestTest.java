package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A guest in the daemon behaves as one that has a process to itself. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DaemonGuestTest {
  @TempDir static Path shared;
  @TempDir Path folder;

  private static Daemons daemons() {
    return new Daemons(shared, shared.resolve("classes"));
  }

  @BeforeAll
  static void compile() {
    Daemons.compileProbe(shared.resolve("classes"));
  }

  @AfterAll
  static void stop() {
    daemons().close();
  }

  /** In the script, {@code $RUN} stands for the command. */
  private Outcome alike(String script, int runsInDaemon) {
    Command shell =
        daemons()
            .command("bash", "-c", script.replace("$RUN", "\"$BELLJAR\" run $1"), "bash")
            .in(folder);
    Outcome plain = shell.run();
    int before = daemons().finished();
    assertEquals(plain, shell.with(List.of("--daemon")).run());
    assertEquals(runsInDaemon, daemons().finished() - before);
    return plain;
  }

  @Test
  void getsWhatEachCallerWouldPassOnToAProcess() {
    String probe =
        " $RUN --allow-all -Da=1 Probe surroundings '' 'a b' $'\\xc3\\xa9\\xff' @file --daemon\n";
    Outcome outcome =
        alike(
            "export BYTES=$'\\xfe='\n"
                + probe
                + "mkdir -p below; cd below; LC_ALL=C.UTF-8 TZ=Asia/Tokyo"
                + probe
                + "umask 077; ulimit -f 900000; nice -n 3 taskset -c $(awk '/Cpus_allowed_list/ {print $2+0}' /proc/self/status)"
                + probe,
            3);
    for (String expected :
        List.of("Asia/Tokyo", "rw-------", "\n1800000\n", "376   =", "/below/made true"))
      assertTrue(outcome.stdout().contains(expected), outcome.toString());
  }

  @Test
  void takesTheClientsProcessForItsOwn() {
    Outcome outcome =
        alike(
            "$RUN --allow-all -Xlog:gc:file=gc%p.log Probe identity >out & wait; sed s/^$!$/me/ out; rm gc$!.log",
            1);
    assertEquals(new Outcome(0, "me\nme\nme\nme\n0\n0\ntrue\n143 false\n", ""), outcome);
  }

  @Test
  void sharesTheCallersOpenFiles() {
    Outcome outcome =
        alike(
            """
            echo abcdef >in; { $RUN Probe seek; cat; } <in
            { echo first; $RUN Probe echo second <in; echo; echo third; } >out; cat out
            $RUN --allow-all Probe cat <(echo substituted)
            """,
            3);
    assertEquals(new Outcome(0, "def\nfirst\n1 second abcdef\nthird\nsubstituted\n", ""), outcome);
  }

  @Test
  void keepsToGrantsAndLimits() {
    Outcome outcome =
        alike(
            """
            echo secret >note; printf '#!/bin/sh\\necho "$A$B"' >tool; chmod +x tool
            $RUN Probe cat note; $RUN --allow-read=note Probe cat note
            A=1 B=2 $RUN --allow-run=./tool --allow-env=B Probe run ./tool
            PATH=$PWD:$PATH $RUN --allow-run=tool Probe run tool
            $RUN --allow-run Probe run absent; $RUN Probe run ./tool
            $RUN --max-output=3 Probe echo long; echo $?
            $RUN Probe exit 259; echo $?; $RUN -Xmx1q Probe; echo $?
            """,
            9);
    assertTrue(
        outcome.stdout().matches("(?s)secret\n2\n0\n\n0\n.*needs --allow-run.*1 l124\n3\n1\n"),
        outcome.toString());
  }

  @Test
  void binJavaObeysTheVariablesAndSaysSoOnce() {
    Outcome outcome =
        alike(
            """
            java=${BELLJAR%/*}/bin/java; export BELLJAR_DAEMON=${1:+1}
            JDK_JAVA_OPTIONS=-Xmx64m $java Probe run printenv JDK_JAVA_OPTIONS
            JAVA_TOOL_OPTIONS=-Xint $java Probe exit 0
            """,
            1);
    assertEquals(2, outcome.stderr().lines().count(), outcome.stderr());
  }

  @Test
  void whatNeedsAProcessOfItsOwnGetsOne() {
    Outcome outcome =
        alike(
            """
            $RUN -Xint -showversion --allow-all Probe surroundings $'\\xff'
            $RUN @<(echo Probe echo file)
            $RUN --report=/dev/stdout Probe exit 0 | grep -c 'Belljar report -->'
            (ulimit -t 100; $RUN Probe echo limited)
            mkdir -p $'\\xff'; cd $'\\xff'; echo found >note; $RUN --allow-all Probe run cat note; cd ..; rm -r $'\\xff'
            """,
            0);
    assertTrue(
        outcome.stdout().endsWith("1 file null1\n1 limited nullfound\n0\n"), outcome.toString());
  }

  @Test
  void theOptionCountsAnywhereBeforeTheProgram() throws IOException {
    int before = daemons().finished();
    Command plain = daemons().command(Belljar.LAUNCHER, "run", "-ea", "Probe", "echo", "--daemon");
    assertEquals(new Outcome(0, "1 --daemon null", ""), plain.run());
    assertEquals(before, daemons().finished());
    daemons()
        .command(
            Belljar.LAUNCHER,
            "run",
            "--allow-env",
            "--max-time",
            "1m",
            "-cp",
            daemons().classes(),
            "--daemon",
            "Probe",
            "exit",
            0)
        .run();
    assertEquals(before + 1, daemons().finished());
    assertEquals(
        new Outcome(
            1, "", "belljar: invalid option '--daemon': it cannot stand in an argument file\n"),
        Belljar.run("@" + Files.writeString(folder.resolve("options"), "--daemon Probe")).run());
  }

  @Test
  void aSignalRunsTheShutdownHooks() throws Exception {
    Process client = daemons().run("Probe", "wait").start();
    assertEquals("ready", client.inputReader().readLine());
    client.toHandle().destroy();
    assertEquals("hook", client.inputReader().readLine());
    assertEquals(143, client.waitFor());
  }

  @Test
  void jcmdFindsItByTheClientsId() throws Exception {
    Process client = daemons().run("Probe", "wait").start();
    assertEquals("ready", client.inputReader().readLine());
    Outcome stacks = Command.of(Belljar.LAUNCHER, "jcmd", client.pid(), "Thread.print").run();
    client.getOutputStream().close();
    assertTrue(stacks.stdout().contains("Probe.await"), stacks.toString());
    assertEquals(0, client.waitFor());
  }

  @Test
  void closingStandardOutputEndsItForTheReader() throws Exception {
    Process client = daemons().run("Probe", "close").start();
    assertEquals(-1, client.getInputStream().read());
    client.getOutputStream().write(7);
    client.getOutputStream().close();
    assertEquals(7, client.waitFor());
  }

  @Test
  void readsItsTerminalOnlyInTheForeground() throws Exception {
    // The job stops when it reads. So the first line is left for the shell, which then resumes it.
    String job =
        "set -m; \"$BELLJAR\" run --daemon --allow-all Probe terminal & wait $!; echo stopped; read line; echo shell $line; fg";
    Path script = Files.writeString(folder.resolve("job"), job);
    Process terminal = daemons().command("script", "-qec", "bash " + script, "/dev/null").start();
    BufferedReader screen = terminal.inputReader();
    assertEquals("console true", screen.readLine());
    assertTrue(screen.lines().anyMatch("stopped"::equals));
    terminal.outputWriter().append("one\n23\n").flush();
    assertEquals(
        List.of("shell one", "read 2", "tty 3"),
        screen.lines().filter(line -> line.matches("(shell|read|tty) .*")).toList());
    assertEquals(0, terminal.waitFor());
  }
}
