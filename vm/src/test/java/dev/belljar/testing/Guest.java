package dev.belljar.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.snapshot.Snapshot;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/** A program running on Belljar inside the test's process, with captured output. */
public final class Guest implements AutoCloseable {
  /** Only a guard against hangs. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
  private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
  private final Isolate isolate;

  private Guest(HostAccess.Builder access, Function<HostAccess, Isolate> starter) {
    isolate = starter.apply(access.stdout(stdout).stderr(stderr).build());
  }

  public static HostAccess.Builder allGrants() {
    return HostAccess.builder().allowAll().unlimited();
  }

  /** Restores an isolate instead of booting one. */
  public static Guest start(
      Snapshot snapshot, IsolateOptions options, HostAccess.Builder access, Program program) {
    return new Guest(access, built -> snapshot.start(options, built, program));
  }

  public static Guest start(Engine engine, IsolateOptions options, Program program) {
    return new Guest(allGrants(), access -> Launcher.start(engine, options, access, program));
  }

  /** Starts a main class with the default options. */
  public static Guest start(Engine engine, Path classes, String mainClass, String... arguments) {
    IsolateOptions options =
        IsolateOptions.builder().property("java.class.path", classes.toString()).build();
    return start(engine, options, Program.ofClass(mainClass, arguments));
  }

  public Isolate isolate() {
    return isolate;
  }

  /** Waits until the guest has printed the text. */
  public void awaitOutput(String text) throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      // Read first: what the guest printed just before its end must still count.
      boolean hopeless = isolate.hasEnded() || System.nanoTime() - start > PATIENCE.toNanos();
      if (stdout.toString(UTF_8).contains(text)) {
        return;
      }
      if (hopeless) {
        throw new AssertionError("never printed " + text + transcript());
      }
      Thread.sleep(5);
    }
  }

  /** Waits for the guest to exit. A kill or a crash fails the test. */
  public Outcome awaitOutcome() throws InterruptedException {
    return switch (isolate.awaitEnd(PATIENCE)) {
      case null -> throw new AssertionError("still running after " + PATIENCE + transcript());
      case Ending.Exited(int status) ->
          new Outcome(status, stdout.toString(UTF_8), stderr.toString(UTF_8));
      case Ending.Threw _ -> new Outcome(1, stdout.toString(UTF_8), stderr.toString(UTF_8));
      case Ending.Exceeded exceeded -> throw new AssertionError(exceeded + transcript());
      case Ending.Killed(String reason) -> throw new AssertionError(reason + transcript());
      case Ending.Crashed(String reason, Throwable cause) ->
          throw new AssertionError(reason + transcript(), cause);
    };
  }

  @Override
  public void close() {
    isolate.close();
  }

  private String transcript() {
    String printed = stdout.toString(UTF_8);
    return "\nend of stdout:\n"
        + printed.substring(Math.max(0, printed.length() - 500))
        + "\nstderr:\n"
        + stderr.toString(UTF_8);
  }
}
