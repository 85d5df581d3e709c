package dev.belljar.benchmarks;

import dev.belljar.benchmarks.inputs.Javac;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.snapshot.Preloading;
import dev.belljar.vm.snapshot.Snapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code ./bench isolates}. */
@Command(
    name = "isolates",
    description =
        "Measures what an isolate costs: its time beside a HotSpot process, the memory of an idle one, and whether many leave anything behind.")
final class Isolates implements Callable<Integer> {
  private static final int PROCESSES = 21;
  private static final int WARM_UP = 5000;
  private static final int SAMPLES = 2001;
  private static final int REPORTS = 5;
  private static final int KILL_EVERY = 10;

  private static final String SOURCE =
      """
      public class Hello {
        public static void main(String[] args) throws InterruptedException {
          System.out.println("Hello, world");
          if (args.length > 0) Thread.sleep(Long.MAX_VALUE);
        }
      }
      """;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Isolates to run one after another, a tenth of them killed (default: 100000).")
  private int count = 100_000;

  @Option(
      names = "--idle",
      paramLabel = "N",
      description = "Isolates to keep open at once (default: 1000).")
  private int idle = 1000;

  private final Semaphore linesPrinted = new Semaphore(0);
  private final HostAccess access = HostAccess.builder().stdout(new LineCounter()).build();
  private IsolateOptions options = IsolateOptions.defaults();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (count < REPORTS || idle < 1)
      throw new IllegalArgumentException(
          "--count must be at least " + REPORTS + ", and --idle at least 1");
    Path folder = Files.createTempDirectory("belljar-bench");
    Path source = Files.writeString(folder.resolve("Hello.java"), SOURCE);
    options =
        IsolateOptions.builder()
            .property("java.class.path", folder.toString())
            .heap(HeapOptions.builder().maxHeap(64 << 20).build())
            .build();
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.MIXED));
        Snapshot boot = Snapshot.boot(engine)) {
      Javac.compile(source, folder);
      try (Snapshot preloaded = boot.derive(options, access, Preloading::classPath)) {
        double process = report("HotSpot process", timeProcesses(folder), 0);
        report("isolate, from the boot snapshot", timeIsolates(boot), process);
        report("isolate, class path preloaded", timeIsolates(preloaded), process);
      }
      churn(boot);
      keepIdle(boot);
      return 0;
    } finally {
      for (Path path : List.of(source, folder.resolve("Hello.class"), folder))
        Files.deleteIfExists(path);
    }
  }

  /** Returns the median. */
  private static double report(String name, long[] nanos, double reference) {
    Arrays.sort(nanos);
    double median = nanos[nanos.length / 2] / 1e6;
    String share = reference == 0 ? "" : ", 1/%.0f of the process".formatted(reference / median);
    System.out.printf(
        "%-32s best %6.2f ms, median %6.2f ms%s%n", name, nanos[0] / 1e6, median, share);
    return median;
  }

  private static long[] timeProcesses(Path classes) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder command =
        new ProcessBuilder(
            java,
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classes.toString(),
            "Hello");
    long[] nanos = new long[PROCESSES];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      if (command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() != 0)
        throw new IllegalStateException("Hello failed on HotSpot");
      nanos[i] = System.nanoTime() - start;
    }
    return nanos;
  }

  private long[] timeIsolates(Snapshot snapshot) throws InterruptedException {
    long[] nanos = new long[SAMPLES];
    for (int i = -WARM_UP; i < nanos.length; i++) {
      long start = System.nanoTime();
      greet(snapshot);
      if (i >= 0) nanos[i] = System.nanoTime() - start;
    }
    return nanos;
  }

  private void greet(Snapshot snapshot) throws InterruptedException {
    try (Isolate isolate = snapshot.start(options, access, Program.ofClass("Hello"))) {
      Ending ending = isolate.awaitEnd();
      if (!ending.equals(new Ending.Exited(0)) || !linesPrinted.tryAcquire())
        throw new IllegalStateException("Hello failed: " + ending);
    }
  }

  private Isolate startIdle(Snapshot snapshot) throws InterruptedException {
    Isolate isolate = snapshot.start(options, access, Program.ofClass("Hello", "and sleep"));
    linesPrinted.acquire();
    return isolate;
  }

  private void churn(Snapshot snapshot) throws IOException, InterruptedException {
    System.out.printf("%nisolates%s%n", Footprint.HEADER);
    for (int done = 1; done <= count; done++) {
      if (done % KILL_EVERY == 0) startIdle(snapshot).close();
      else greet(snapshot);
      if (done % (count / REPORTS) == 0)
        System.out.printf("%8d%s%n", done, Footprint.measure().row());
    }
  }

  private void keepIdle(Snapshot snapshot) throws IOException, InterruptedException {
    long before = Footprint.measure().resident();
    List<Isolate> open = new ArrayList<>();
    while (open.size() < idle) open.add(startIdle(snapshot));
    double each = (Footprint.measure().resident() - before) / Footprint.MEBIBYTE / idle;
    System.out.printf("%n%d idle isolates: %.2f MiB resident each%n", idle, each);
    open.forEach(Isolate::close);
  }

  private final class LineCounter extends OutputStream {
    @Override
    public void write(int character) {
      if (character == '\n') linesPrinted.release();
    }
  }
}
