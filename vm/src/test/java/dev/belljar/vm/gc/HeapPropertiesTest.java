package dev.belljar.vm.gc;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.memory.CorruptGuestError;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class HeapPropertiesTest {
  private static HeapOptions.Builder randomOptions(SplittableRandom random) {
    return Harness.checkedHeap(random.nextInt(8, 64))
        .collector(Collector.values()[random.nextInt(Collector.values().length)])
        .youngSize(random.nextInt(3) * (300L << 10))
        .survivorRatio(random.nextInt(40))
        .maxTenuringThreshold(random.nextBoolean() ? random.nextInt(3) : HeapOptions.OLDEST_AGE)
        .pretenureSizeThreshold(random.nextInt(3) * 600L)
        .collectEvery(random.nextInt(4) * 7);
  }

  @Property(tries = 24, seed = "1", shrinking = ShrinkingMode.OFF)
  void graphsBuiltBySeveralThreadsMatchTheirModels(@ForAll long seed) throws Exception {
    try (Harness harness = new Harness(randomOptions(new SplittableRandom(seed)));
        ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Callable<Void>> builders =
          LongStream.range(0, 3).mapToObj(thread -> builder(harness, seed + thread)).toList();
      for (Future<Void> result : threads.invokeAll(builders)) result.get();
      assertTrue(harness.heap.history().count() > 0);
    }
  }

  private static Callable<Void> builder(Harness harness, long seed) {
    return () -> {
      RandomGraph graph = new RandomGraph(harness, seed);
      try {
        for (int round = 0; round < 8; round++) {
          graph.mutate(500);
          graph.compare();
        }
      } finally {
        harness.leave();
      }
      return null;
    };
  }

  @Property(tries = 12, seed = "2", shrinking = ShrinkingMode.OFF)
  void graphsSurviveSnapshotsOfSnapshots(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Harness harness = new Harness(randomOptions(random));
    RandomGraph graph = new RandomGraph(harness, seed);
    for (int generation = 0; generation < 4; generation++) {
      graph.mutate(1500);
      graph.compare();
      try (Harness frozen = harness) {
        harness = frozen.snapshot(randomOptions(random));
        graph.compare();
      }
      graph.moveTo(harness);
    }
    graph.compare();
    harness.close();
  }

  /** Anything but a {@link CorruptGuestError} fails the test, or crashes it. */
  @Test
  void collectingAScribbledHeapEndsOrReportsCorruption() {
    int detected = 0;
    for (int seed = 0; seed < 300; seed++) {
      HeapOptions.Builder options = randomOptions(new SplittableRandom(seed));
      try (Harness harness = new Harness(options.collectEvery(0).verifyAfterCollection(false))) {
        RandomGraph graph = new RandomGraph(harness, seed);
        graph.mutate(200);
        harness.collect(seed % 2 == 0);
        graph.mutate(50);
        for (int round = 0; round < 6; round++) {
          graph.scribble();
          harness.collect((seed + round) % 3 == 0);
        }
      } catch (CorruptGuestError expected) {
        detected++;
      }
    }
    assertTrue(detected > 100, "the scribbles must reach the collector's checks: " + detected);
  }
}
