package dev.belljar.vm.gc;

import static dev.belljar.vm.gc.Pause.Kind.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.memory.CorruptGuestError;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HeapPropertiesTest {
  private static HeapOptions.Builder randomOptions(Collector collector, SplittableRandom random) {
    return Harness.checkedHeap(random.nextInt(24, 64))
        .collector(collector)
        .concurrentThreads(random.nextInt(3))
        .initiatingOccupancy(random.nextInt(3))
        .regionSize(64 << 10 << random.nextInt(2))
        .youngSize(random.nextInt(3) * (300L << 10))
        .survivorRatio(random.nextInt(40))
        .maxTenuringThreshold(random.nextBoolean() ? random.nextInt(3) : HeapOptions.OLDEST_AGE)
        .pretenureSizeThreshold(random.nextInt(3) * 600L)
        .collectEvery(random.nextInt(4) * 37);
  }

  @ParameterizedTest
  @EnumSource(Collector.class)
  void graphsBuiltBySeveralThreadsMatchTheirModels(Collector collector) throws Exception {
    Set<Pause.Kind> seen = EnumSet.noneOf(Pause.Kind.class);
    for (int seed = 0; seed < Integer.getInteger("seeds", 10); seed++) {
      long first = 3L * seed;
      try (Harness harness = new Harness(randomOptions(collector, new SplittableRandom(seed)));
          ExecutorService threads = Executors.newCachedThreadPool()) {
        List<Callable<Void>> builders =
            LongStream.range(first, first + 3).mapToObj(each -> builder(harness, each)).toList();
        for (Future<Void> result : threads.invokeAll(builders)) result.get();
        for (Pause pause : harness.pauses) seen.add(pause.kind());
      }
    }
    assertEquals(kindsOf(collector), seen);
  }

  private static Set<Pause.Kind> kindsOf(Collector collector) {
    return switch (collector) {
      case SERIAL, PAR_NEW, PARALLEL -> EnumSet.of(YOUNG, FULL);
      case CONCURRENT_MARK_SWEEP -> EnumSet.of(YOUNG, FULL, INITIAL_MARK, REMARK);
      case G1 -> EnumSet.of(YOUNG, FULL, CONCURRENT_START, REMARK, CLEANUP, MIXED);
    };
  }

  private static Callable<Void> builder(Harness harness, long seed) {
    return () -> {
      RandomGraph graph = new RandomGraph(harness, seed);
      try {
        for (int round = 0; round < 8; round++) {
          graph.mutate(1000);
          graph.compare();
        }
      } finally {
        harness.leave();
      }
      return null;
    };
  }

  private static HeapOptions.Builder anyCollector(SplittableRandom random) {
    return randomOptions(Collector.values()[random.nextInt(Collector.values().length)], random);
  }

  /** Each snapshot is restored under a collector of its own. */
  @Property(tries = 20, seed = "2", shrinking = ShrinkingMode.OFF)
  void graphsSurviveSnapshotsOfSnapshots(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Harness harness = new Harness(anyCollector(random));
    RandomGraph graph = new RandomGraph(harness, seed);
    for (int generation = 0; generation < 4; generation++) {
      graph.mutate(1500);
      graph.compare();
      try (Harness frozen = harness) {
        harness = frozen.snapshot(anyCollector(random));
        graph.compare();
      }
      graph.moveTo(harness);
    }
    graph.compare();
    harness.close();
  }

  /** Anything but a {@link CorruptGuestError} fails the test, or crashes it. */
  @ParameterizedTest
  @EnumSource(Collector.class)
  void collectingAScribbledHeapEndsOrReportsCorruption(Collector collector) {
    int detected = 0;
    for (int seed = 0; seed < 20 * Integer.getInteger("seeds", 10); seed++) {
      HeapOptions.Builder options = randomOptions(collector, new SplittableRandom(seed));
      try (Harness harness = new Harness(options.collectEvery(0).verifyAfterCollection(false))) {
        RandomGraph graph = new RandomGraph(harness, seed);
        graph.mutate(200);
        harness.collect(seed % 2 == 0);
        graph.mutate(50);
        for (int round = 0; round < 6; round++) {
          // This one may meet a concurrent phase.
          graph.scribble();
          if (round % 2 == 1) harness.finishCycle();
          harness.collect((seed + round) % 3 == 0);
        }
      } catch (CorruptGuestError expected) {
        detected++;
      }
    }
    assertTrue(detected > 50, "the scribbles must reach the collector's checks: " + detected);
  }
}
