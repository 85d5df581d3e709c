package dev.belljar.vm.gc;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.snapshot.Snapshot;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A guest moves a reference in every way that there is, at the one moment at which a missing
 * barrier loses its object. The heap's verifier then ends it.
 */
class BarriersTest {
  @TempDir static Path classes;
  @TempDir static Path jars;
  private static Program.Agent agent;

  @BeforeAll
  static void compile() throws URISyntaxException, IOException {
    Jdk.compile(classes, List.of(Path.of(BarriersTest.class.getResource("Shuffler.java").toURI())));
    Path jar = Jdk.jar(jars.resolve("agent.jar"), classes, "Premain-Class: Shuffler");
    agent = new Program.Agent(jar.toString(), null);
  }

  @ParameterizedTest
  @EnumSource(names = {"INTERPRET", "COMPILE_EARLY"})
  void noWayToMoveAReferenceHidesItFromACollector(ExecutionMode mode) throws Exception {
    Semaphore end = new Semaphore(0);
    try (Engine engine = Engines.create(EngineOptions.of(mode));
        Snapshot booted = Snapshot.load(engine, Booted.IMAGE)) {
      // This also leaves the engine with code that lacks G1's barrier.
      Isolate first = run(booted, Collector.SERIAL, "cards");

      // With the engine's threads kept busy, a marking stays where it began until the guest asks.
      for (int i = 0; i < Runtime.getRuntime().availableProcessors() + 1; i++)
        first.collector().execute(end::acquireUninterruptibly);
      Isolate second = run(booted, Collector.G1, "snapshot");
      assertEquals(0, second.heap().history().full().count());
    } finally {
      end.release(Integer.MAX_VALUE);
    }
  }

  private static Isolate run(Snapshot booted, Collector collector, String part) throws Exception {
    HeapOptions heap =
        HeapOptions.builder()
            .collector(collector)
            .maxHeap(64 << 20)
            .youngSize(2 << 20)
            .pretenureSizeThreshold(128)
            .maxTenuringThreshold(0)
            .initiatingOccupancy(0)
            .verifyAfterCollection(true)
            .build();
    IsolateOptions options =
        IsolateOptions.builder()
            .heap(heap)
            .set(VmSwitch.EXPLICIT_GC_INVOKES_CONCURRENT, true)
            .property("java.class.path", classes.toString())
            .build();
    Program program = Program.ofClass("Shuffler", part).withAgents(List.of(agent));
    try (Guest guest = Guest.start(booted, options, Guest.allGrants(), program)) {
      Outcome outcome = guest.awaitOutcome();
      assertEquals("nothing was lost\n", outcome.stdout(), outcome.stderr());
      return guest.isolate();
    }
  }
}
