package dev.belljar.vm.gc;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.Isolate;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A guest that runs for long takes no more memory at its end than early on. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class FlatMemoryTest {
  @TempDir Path folder;

  private record Sample(long guestHeap, long hostHeap, long hostMetaspace, long resident) {}

  @Test
  void allocatingTenGigabytesInASmallHeap() throws Exception {
    assertFlat(run("allocate", ExecutionMode.MIXED), Sample::resident, 16);
  }

  @Test
  void definingCompilingAndDroppingAHundredThousandClasses() throws Exception {
    List<Sample> samples = run("define", ExecutionMode.COMPILE_ALL);
    assertFlat(samples, Sample::guestHeap, 1);
    assertFlat(samples, Sample::hostHeap, 4);
    assertFlat(samples, Sample::hostMetaspace, 4);
  }

  private static void assertFlat(List<Sample> samples, ToLongFunction<Sample> figure, int slack) {
    // The host's heap swings by a few MiB from lap to lap, with what its weak tables still hold.
    long early = samples.stream().limit(3).mapToLong(figure).max().orElseThrow();
    long growth = figure.applyAsLong(samples.getLast()) - early;
    assertTrue(growth < slack * MEBIBYTE, "grew by " + growth + " bytes: " + samples);
  }

  private List<Sample> run(String work, ExecutionMode mode) throws Exception {
    Jdk.compile(folder, List.of(Path.of(getClass().getResource("Marathon.java").toURI())));
    IsolateOptions options =
        IsolateOptions.builder()
            .heap(HeapOptions.builder().maxHeap(32 * MEBIBYTE).build())
            .property("java.class.path", folder.toString())
            .build();
    List<Sample> samples = new ArrayList<>();
    try (Engine engine = Engines.create(EngineOptions.of(mode));
        Guest guest =
            Guest.start(engine, options, Program.ofClass("Marathon", work, folder.toString()))) {
      for (int lap = 1; lap <= 10; lap++) {
        guest.awaitOutput("lap " + lap + ".");
        samples.add(measure(guest.isolate()));
        Files.createFile(folder.resolve("measured" + lap));
      }
      assertEquals(0, guest.awaitOutcome().status());
    }
    System.out.println(work + ", third and tenth lap: " + samples.get(2) + " " + samples.getLast());
    return samples;
  }

  private static Sample measure(Isolate isolate) throws IOException {
    System.gc();
    long metaspace =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Metaspace"))
            .mapToLong(pool -> pool.getUsage().getUsed())
            .sum();
    String residentPages = Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1];
    return new Sample(
        isolate.heap().usage().old().used(),
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
        metaspace,
        Long.parseLong(residentPages) * Geometry.PAGE);
  }
}
