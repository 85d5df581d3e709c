package dev.belljar.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A process that a test runs to its end. */
public final class Command {
  /** Only a guard against hangs. It leaves time for the launcher to build. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());
  private String input = "";

  private Command() {
    builder.environment().remove("CLASSPATH");
  }

  public static Command of(Object... words) {
    return new Command().with(List.of(words));
  }

  /** Appends words to the command line. */
  public Command with(List<?> words) {
    words.forEach(word -> builder.command().add(word.toString()));
    return this;
  }

  public Command in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Command variable(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Command input(String text) {
    input = text;
    return this;
  }

  /** The process, with pipes for its streams, for a test that talks to it while it runs. */
  public Process start() throws IOException {
    return builder.start();
  }

  public Outcome run() {
    try {
      // Files instead of pipes, so that nobody has to drain them meanwhile.
      Path stdin = Files.writeString(Files.createTempFile("belljar", ".in"), input);
      Path stdout = Files.createTempFile("belljar", ".out");
      Path stderr = Files.createTempFile("belljar", ".err");
      try {
        builder.redirectInput(stdin.toFile());
        int status =
            await(builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start());
        return new Outcome(status, read(stdout), read(stderr));
      } finally {
        Files.delete(stdin);
        Files.delete(stdout);
        Files.delete(stderr);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int await(Process process) {
    try {
      if (!process.waitFor(PATIENCE)) {
        throw new AssertionError("still running after " + PATIENCE + ": " + builder.command());
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      throw new AssertionError("interrupted: " + builder.command(), e);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
