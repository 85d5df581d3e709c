package dev.belljar.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A daemon of a benchmark's own, which the first run starts. */
final class FreshDaemon implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path folder;
  private final Jvm command;
  private final Jvm client;

  FreshDaemon(Path repository, Path scratch) throws IOException {
    folder = Files.createTempDirectory(scratch, "daemon");
    Map<String, String> variables = Map.of("XDG_RUNTIME_DIR", folder.toString());
    command =
        new Jvm("daemon", List.of(repository.resolve("belljar").toString(), "daemon"), variables);
    client = new Jvm("daemon", Jvm.belljar(repository, List.of("--daemon")).command(), variables);
  }

  Jvm.Output run(Source.Variant program) throws IOException, InterruptedException, Jvm.Failure {
    return client.run(program);
  }

  /** Fails unless exactly one daemon has run all those programs. */
  long pidAfter(int programs) throws IOException, InterruptedException, Jvm.Failure {
    String status = command.execute(List.of("status"), folder, PATIENCE).text();
    Matcher line =
        Pattern.compile("daemon (\\d+): 0 running, " + programs + " finished.*").matcher(status);
    if (!line.matches()) throw new Jvm.Failure("after " + programs + " programs: " + status);
    return Long.parseLong(line.group(1));
  }

  @Override
  public void close() throws IOException, Jvm.Failure {
    try {
      command.execute(List.of("stop"), folder, PATIENCE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
