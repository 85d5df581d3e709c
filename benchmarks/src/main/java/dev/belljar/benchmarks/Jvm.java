package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A way to start a Java program. */
record Jvm(String name, List<String> command, Map<String, String> variables) {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  static final Jvm HOTSPOT = new Jvm("HotSpot", List.of(JAVA));
  static final Jvm HOTSPOT_INTERPRETER = new Jvm("java -Xint", List.of(JAVA, "-Xint"));

  /** What a process printed, and how long it lived. */
  record Output(String text, Duration wallTime) {
    double millis() {
      return wallTime.toNanos() / 1e6;
    }
  }

  /** The process failed or overran; the message says how. */
  static final class Failure extends Exception {
    Failure(String message) {
      super(message);
    }
  }

  Jvm(String name, List<String> command) {
    this(name, command, Map.of());
  }

  static Jvm belljar(Path repository, List<String> options) {
    List<String> command =
        new ArrayList<>(List.of(repository.resolve("belljar").toString(), "run", "--allow-all"));
    command.addAll(options);
    return new Jvm("Belljar", command);
  }

  /** For Belljar. */
  Jvm countingFuel() {
    List<String> counting = new ArrayList<>(command);
    counting.add("--max-fuel=1e18");
    return new Jvm("with fuel", counting);
  }

  /** With a debugger attached, in which nothing is ever hit. */
  Jvm debugged() throws IOException {
    List<String> attaching = new ArrayList<>(command);
    attaching.add(IdleDebugger.start());
    return new Jvm("with a debugger", attaching);
  }

  Output run(Path classes, List<String> mainAndArguments, Duration patience)
      throws IOException, InterruptedException, Failure {
    return run(List.of(classes), mainAndArguments, patience);
  }

  Output run(Source.Variant program) throws IOException, InterruptedException, Failure {
    return run(program.classPath(), List.of(program.main()), Duration.ofMinutes(2));
  }

  /** The class path must start with a folder, in which the output is kept. */
  Output run(List<Path> classPath, List<String> mainAndArguments, Duration patience)
      throws IOException, InterruptedException, Failure {
    List<String> arguments = new ArrayList<>(List.of("-cp", Jars.join(classPath)));
    arguments.addAll(mainAndArguments);
    return execute(arguments, classPath.getFirst(), patience);
  }

  Output execute(List<String> arguments, Path outputFolder, Duration patience)
      throws IOException, InterruptedException, Failure {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    builder.command().addAll(arguments);
    builder.environment().putAll(variables);
    Path stdout = outputFolder.resolve("stdout");
    Path stderr = outputFolder.resolve("stderr");
    builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile());

    long start = System.nanoTime();
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(patience)) {
        throw new Failure("still running after " + patience.toSeconds() + " s");
      }
      Duration wallTime = Duration.ofNanos(System.nanoTime() - start);
      if (process.exitValue() != 0) {
        throw new Failure(
            "exit status "
                + process.exitValue()
                + ": "
                + read(stderr).lines().findFirst().orElse(""));
      }
      return new Output(read(stdout), wallTime);
    } finally {
      process.destroyForcibly();
    }
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip();
  }
}
