package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Jars;
import dev.belljar.benchmarks.inputs.Scratch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code ./bench endurance}. */
@Command(
    name = "endurance",
    description =
        "Runs ever new programs with ever new libraries in one daemon, and shows whether it grows or slows.")
final class Endurance implements Callable<Integer> {
  private static final int REPORTS = 10;

  /** The first report comes after this many programs. */
  private static final int FIRST_REPORT = 100;

  /** A report gives the time of so many programs before it. */
  private static final int SAMPLE = 50;

  /** Often enough for the engine to think a library worth keeping. */
  private static final int USES_OF_A_LIBRARY = 5;

  private static final String PACKAGE = "google";
  private static final String EXPECTED = "4950";

  @Option(names = "--count", paramLabel = "N", description = "Programs to run (default: 10000).")
  private int count = 10_000;

  private final Path repository = Path.of(System.getProperty("repository.root", "."));

  @Override
  public Integer call() throws IOException, InterruptedException, Jvm.Failure {
    if (count < REPORTS * FIRST_REPORT || count > 99_999)
      throw new IllegalArgumentException("--count must be between 1000 and 99999");
    Path folder = repository.resolve("benchmarks/programs");
    try (Scratch scratch = Scratch.create();
        FreshDaemon daemon = new FreshDaemon(repository, scratch.path())) {
      Source.Variant original =
          Source.of(folder.resolve("Lookup.java"))
              .compile(0, Jars.of(folder, repository), scratch.path());
      Path jar = scratch.path().resolve("library.jar");
      Path classes = Files.createDirectory(scratch.path().resolve("classes"));
      List<Double> millis = new ArrayList<>();
      System.out.println(
          "programs  median ms  daemon's CPU ms  resident MiB  threads  descriptors");
      long pid = 0;
      Duration cpuBefore = Duration.ZERO;
      while (millis.size() < count) {
        int number = millis.size();
        Map<String, String> names =
            Map.of(
                PACKAGE,
                "g%05d".formatted(number / USES_OF_A_LIBRARY),
                original.main(),
                "L%06d".formatted(number));
        if (number % USES_OF_A_LIBRARY == 0) copyJar(original.classPath().getLast(), jar, names);
        copyClasses(original.classPath().getFirst(), classes, names);
        Jvm.Output output =
            daemon.run(new Source.Variant(renamed(original.main(), names), List.of(classes, jar)));
        if (!output.text().equals(EXPECTED))
          throw new Jvm.Failure("program " + number + " printed " + output.text());
        millis.add(output.millis());
        if (number == 0) pid = daemon.pidAfter(1);
        if (isReported(millis.size()))
          report(millis, cpuOf(pid).minus(cpuBefore), daemon.pidAfter(millis.size()));
        if (isReported(millis.size() + SAMPLE)) cpuBefore = cpuOf(pid);
      }
    }
    return 0;
  }

  private boolean isReported(int programs) {
    return programs == FIRST_REPORT
        || (programs > FIRST_REPORT && programs % (count / REPORTS) == 0);
  }

  private static Duration cpuOf(long pid) {
    return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow();
  }

  private static void report(List<Double> millis, Duration cpu, long pid) throws IOException {
    List<Double> last = millis.reversed().stream().limit(SAMPLE).sorted().toList();
    Path process = Path.of("/proc/" + pid);
    String status = Files.readString(process.resolve("status"));
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      System.out.printf(
          Locale.ROOT,
          "%8d %10.1f %16.1f %13d %8d %12d%n",
          millis.size(),
          last.get(SAMPLE / 2),
          (double) cpu.toMillis() / SAMPLE,
          field(status, "VmRSS") >> 10,
          field(status, "Threads"),
          descriptors.count());
    }
  }

  private static long field(String status, String name) {
    return Long.parseLong(status.replaceFirst("(?s).*\n" + name + ":\\s*(\\d+).*", "$1"));
  }

  private static void copyJar(Path from, Path to, Map<String, String> names) throws IOException {
    try (ZipFile in = new ZipFile(from.toFile());
        ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(to)))) {
      out.setLevel(Deflater.BEST_SPEED);
      for (ZipEntry entry : in.stream().toList()) {
        out.putNextEntry(new ZipEntry(renamed(entry.getName(), names)));
        out.write(renamed(in.getInputStream(entry).readAllBytes(), names));
      }
    }
  }

  private static void copyClasses(Path from, Path to, Map<String, String> names)
      throws IOException {
    try (Stream<Path> old = Files.list(to);
        Stream<Path> files = Files.list(from)) {
      for (Path file : old.toList()) Files.delete(file);
      for (Path file : files.toList())
        Files.write(
            to.resolve(renamed(file.getFileName().toString(), names)),
            renamed(Files.readAllBytes(file), names));
    }
  }

  /** Each new name is as long as the old one, so a class file stays well formed. */
  private static byte[] renamed(byte[] bytes, Map<String, String> names) {
    return renamed(new String(bytes, StandardCharsets.ISO_8859_1), names)
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  private static String renamed(String text, Map<String, String> names) {
    String changed = text;
    for (Map.Entry<String, String> name : names.entrySet())
      changed = changed.replace(name.getKey(), name.getValue());
    return changed;
  }
}
