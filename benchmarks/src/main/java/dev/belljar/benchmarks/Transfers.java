package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Javac;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code ./bench io}. */
@Command(
    name = "io",
    description =
        "Times 100 MiB through pipes, a file and a loopback socket beside HotSpot. Each transfer is the first thing that its process does.")
final class Transfers implements Callable<Integer> {
  private static final int TOTAL = 100 << 20;

  /** As {@code Transfer} names them. */
  private static final List<String> WAYS =
      List.of(
          "read System.in",
          "write System.out",
          "read FileInputStream",
          "write FileOutputStream",
          "read Files.newInputStream",
          "write Files.newOutputStream",
          "read FileChannel, heap",
          "write FileChannel, heap",
          "read FileChannel, direct",
          "write FileChannel, direct",
          "Socket",
          "SocketChannel, heap",
          "SocketChannel, direct");

  private final Path repository = Path.of(System.getProperty("repository.root", "."));
  private final Path folder = repository.resolve("benchmarks/target/io");
  private final Path file = folder.resolve("data");

  @Parameters(paramLabel = "NAME", description = "Only transfers whose name contains one of these.")
  private List<String> filters = new ArrayList<>();

  @Option(
      names = "--block",
      paramLabel = "BYTES",
      description = "The size of a read or write: a power of two up to 4 MiB (default: 8192).")
  private int block = 8 << 10;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Take the best of so many (default: 5).")
  private int runs = 5;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (block <= 0 || Integer.bitCount(block) != 1 || TOTAL % block != 0 || runs <= 0)
      throw new IllegalArgumentException(
          "--block must be a power of two up to 4 MiB, and --runs positive");
    Javac.compile(repository.resolve("benchmarks/io/Transfer.java"), folder);
    Jvm belljar = Jvm.belljar(repository, List.of());
    System.out.printf(
        "| Transfer | HotSpot | Belljar | Ratio | Whole process |%n|---|--:|--:|--:|--:|%n");
    try {
      for (String way : WAYS) {
        if (!filters.isEmpty() && filters.stream().noneMatch(way::contains)) continue;
        Times reference = Times.NONE;
        Times own = Times.NONE;
        for (int i = 0; i < runs; i++) {
          reference = reference.best(time(Jvm.HOTSPOT, way));
          own = own.best(time(belljar, way));
        }
        System.out.printf(
            "| %s | %.0f ms | %.0f ms | %.1f | %.1f |%n",
            way,
            reference.transfer,
            own.transfer,
            own.transfer / reference.transfer,
            own.process / reference.process);
      }
    } finally {
      Files.deleteIfExists(file);
    }
    return 0;
  }

  /** In milliseconds. */
  private record Times(double transfer, double process) {
    static final Times NONE = new Times(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);

    Times best(Times other) {
      return new Times(Math.min(transfer, other.transfer), Math.min(process, other.process));
    }
  }

  private Times time(Jvm jvm, String way) throws IOException, InterruptedException {
    if (way.startsWith("write")) Files.deleteIfExists(file);
    else if (way.startsWith("read File") && !Files.exists(file)) fill(Files.newOutputStream(file));
    List<String> command = new ArrayList<>(jvm.command());
    command.addAll(
        List.of(
            "-cp", folder.toString(), "Transfer", way, Integer.toString(block), file.toString()));
    long start = System.nanoTime();
    Process process = new ProcessBuilder(command).start();
    try {
      if (way.endsWith("System.in")) fill(process.getOutputStream());
      process.getInputStream().transferTo(OutputStream.nullOutputStream());
      String report = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.waitFor() != 0)
        throw new IOException(way + " failed on " + jvm.name() + ": " + report);
      return new Times(Double.parseDouble(report), (System.nanoTime() - start) / 1e6);
    } finally {
      process.destroyForcibly();
    }
  }

  private static void fill(OutputStream out) throws IOException {
    try (out) {
      byte[] bytes = new byte[64 << 10];
      for (int done = 0; done < TOTAL; done += bytes.length) out.write(bytes);
    }
  }
}
