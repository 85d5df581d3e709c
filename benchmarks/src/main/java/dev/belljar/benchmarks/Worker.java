package dev.belljar.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A {@code belljar batch} that is kept open, and given one job at a time. */
final class Worker implements AutoCloseable {
  private static final Pattern PRINTED =
      Pattern.compile("\"exitCode\":0,\"stdout\":\"(.*?)\\\\n\",\"stderr\"");

  private final Process process;

  Worker(Path repository) throws IOException {
    process =
        new ProcessBuilder(repository.resolve("belljar").toString(), "batch", "--parallel=1", "-")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
  }

  /** A line for a batch. The paths and the fields hold nothing that JSON would escape. */
  static String job(Source.Variant program, String moreFields) {
    String classPath =
        program.classPath().stream().map(Path::toString).collect(Collectors.joining("\",\""));
    return "{\"classpath\":[\"%s\"],\"main\":\"%s\",%s}"
        .formatted(classPath, program.main(), moreFields);
  }

  /** For a program that prints one line. The time is from the job's line to the result's. */
  Jvm.Output run(Source.Variant program) throws IOException, Jvm.Failure {
    String job = job(program, "\"maxHeap\":\"1g\",\"maxCpu\":\"2m\",\"maxTime\":\"2m\"");
    long start = System.nanoTime();
    String result = ask(job);
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    Matcher printed = PRINTED.matcher(result);
    if (!printed.find()) throw new Jvm.Failure(result);
    return new Jvm.Output(printed.group(1), time);
  }

  /** Zero if the result has no such field. */
  static long number(String result, String field) {
    Matcher value = Pattern.compile("\"" + field + "\":(\\d+)").matcher(result);
    return value.find() ? Long.parseLong(value.group(1)) : 0;
  }

  String ask(String job) throws IOException {
    process.outputWriter().append(job).append('\n').flush();
    return String.valueOf(process.inputReader().readLine());
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
