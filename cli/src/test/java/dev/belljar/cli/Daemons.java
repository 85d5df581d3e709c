package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A folder of sockets for one test's daemons, and commands that use it. */
record Daemons(Path runtime, Path classes) implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  static Path compileProbe(Path classes) {
    Jdk.compile(classes, List.of(Repository.resolve("cli/src/test/resources/daemon/Probe.java")));
    return classes;
  }

  Command command(Object... words) {
    return Command.of(words)
        .variable("XDG_RUNTIME_DIR", runtime.toString())
        .variable("CLASSPATH", classes.toString())
        .variable("BELLJAR", Belljar.LAUNCHER.toString());
  }

  Command run(Object... words) {
    return command(Belljar.LAUNCHER, "run", "--daemon").with(List.of(words));
  }

  Outcome ask(String question) {
    return command(Belljar.LAUNCHER, "daemon", question).run();
  }

  List<ProcessHandle> all() {
    return Pattern.compile("(?m)^daemon (\\d+):")
        .matcher(ask("status").stdout())
        .results()
        .flatMap(found -> ProcessHandle.of(Long.parseLong(found.group(1))).stream())
        .toList();
  }

  /** How many programs they have run in all. */
  int finished() {
    return Pattern.compile("(\\d+) finished")
        .matcher(ask("status").stdout())
        .results()
        .mapToInt(found -> Integer.parseInt(found.group(1)))
        .sum();
  }

  /** An orphan stays a zombie where the first process of a container reaps none. */
  static void awaitEnd(ProcessHandle process) throws InterruptedException {
    await(() -> process.info().command().isEmpty());
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    for (long start = System.nanoTime(); !condition.getAsBoolean(); Thread.sleep(20))
      assertTrue(System.nanoTime() - start < PATIENCE.toNanos(), "waited in vain");
  }

  @Override
  public void close() {
    ask("stop");
  }
}
