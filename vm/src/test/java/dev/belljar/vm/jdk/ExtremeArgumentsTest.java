package dev.belljar.vm.jdk;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import dev.belljar.vm.classes.VmMethod;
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
import dev.belljar.vm.snapshot.Snapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A guest without grants calls every native with extreme sizes, on a host with little memory. The
 * guest may end in any way, but it must end, and the host must stay small.
 */
class ExtremeArgumentsTest {
  private static final long GUEST_HEAP = 96 << 20;
  private static final Duration LIMIT = Duration.ofMillis(400);

  /** The host's heap, its own code and data, and one guest's heap and direct memory. */
  private static final long MAX_RESIDENT_MIB = 256 + 300 + 200;

  /** Only a guard against calls that ignore a kill. {@code ./bench kills} measures the delay. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  @TempDir Path folder;

  @Test
  void everyNative() throws Exception {
    check(1);
  }

  @Test
  @Tag("long")
  void everyNativeWithManySeeds() throws Exception {
    check(8);
  }

  private void check(int seeds) throws Exception {
    Jdk.compile(
        folder,
        List.of("-nowarn", Path.of(getClass().getResource("/host/Extremist.java").toURI())));
    Outcome outcome =
        Jdk.java(
                "@" + Repository.resolve("cli/host.flags"),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHost.class.getName(),
                folder,
                seeds)
            .run();
    assertEquals(new Outcome(0, "", ""), outcome);
  }

  /** Prints what went wrong. */
  static final class SmallHost {
    private SmallHost() {}

    public static void main(String[] args) throws Exception {
      int called = 0;
      try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.MIXED));
          Snapshot boot = Snapshot.boot(engine)) {
        List<VmMethod> natives = nativesOf(engine);
        int override =
            engine.image().require("java/lang/reflect/AccessibleObject").field("override").offset();
        IsolateOptions options =
            IsolateOptions.builder()
                .property("java.class.path", args[0])
                .property("override", Integer.toString(override))
                .heap(HeapOptions.builder().maxHeap(GUEST_HEAP).maxDirectMemory(32 << 20).build())
                .maxMetaspace(64 << 20)
                .maxThreads(8)
                .maxTime(LIMIT)
                .build();
        for (VmMethod method : natives)
          for (int seed = 0; seed < Integer.parseInt(args[1]); seed++)
            if (call(boot, options, method, seed)) called++;
        if (called < natives.size() * 0.8)
          System.out.println("only " + called + " of " + natives.size() + " were reached");
      }
    }

    private static List<VmMethod> nativesOf(Engine engine) {
      NativeRegistry registry = new NativeRegistry();
      return registry.jdkClasses().stream()
          .sorted()
          .map(engine.image()::find)
          .filter(Objects::nonNull)
          .flatMap(holder -> Arrays.stream(holder.methods()))
          .filter(method -> registry.find(method) != null)
          .toList();
    }

    /** Returns whether the guest got as far as the call. */
    private static boolean call(Snapshot boot, IsolateOptions options, VmMethod method, int seed)
        throws Exception {
      ByteArrayOutputStream errors = new ByteArrayOutputStream();
      Program program =
          Program.ofClass(
              "Extremist",
              Integer.toString(seed),
              method.holder().name(),
              method.name(),
              method.descriptor());
      String subject = method + " with seed " + seed;
      long before = peakResidentMebibytes();
      long start = System.nanoTime();
      try (Isolate isolate =
          boot.start(options, HostAccess.builder().stderr(errors).build(), program)) {
        if (isolate.awaitEnd() instanceof Ending.Crashed crash
            && crash.cause() instanceof VirtualMachineError error)
          System.out.println(subject + ": " + error);
      }
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      if (time.compareTo(PATIENCE) > 0) System.out.println(subject + " took " + time);
      long after = peakResidentMebibytes();
      if (after > Math.max(before, MAX_RESIDENT_MIB))
        System.out.println(subject + " took the host to " + after + " MiB");
      return errors.toString(StandardCharsets.UTF_8).contains("calling");
    }

    private static long peakResidentMebibytes() throws IOException {
      String line =
          Files.readAllLines(Path.of("/proc/self/status")).stream()
              .filter(each -> each.startsWith("VmHWM"))
              .findFirst()
              .orElseThrow();
      return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }
  }
}
