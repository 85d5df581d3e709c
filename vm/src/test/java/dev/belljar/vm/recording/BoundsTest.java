package dev.belljar.vm.recording;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.Pause;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A long run makes the recording coarser, and loses neither totals nor extremes. */
class BoundsTest {
  @Test
  void anHourOfCollectionsKeepsItsPeakAndItsLongestPause() {
    HeapTimeline timeline = new HeapTimeline();
    for (int i = 0; i < 100_000; i++) {
      boolean isWorst = i == 54_321;
      long start = i * 36_000_000L;
      timeline.add(
          start,
          new Pause(
              i,
              Pause.Kind.YOUNG,
              Pause.Cause.ALLOCATION_FAILURE,
              start,
              isWorst ? 9000 : 10,
              eden(isWorst ? 777 : 100),
              eden(0),
              null,
              null));
    }
    List<HeapTimeline.Slice> slices = timeline.slices();
    assertTrue(slices.size() > 500 && slices.size() <= 1024, slices.size() + " slices");
    assertEquals(100_000, slices.stream().mapToLong(slice -> slice.young().count()).sum());
    assertEquals(
        9000, slices.stream().mapToLong(slice -> slice.young().longestNanos()).max().orElseThrow());
    assertEquals(
        777,
        slices.stream().mapToLong(slice -> slice.highest().usage().used()).max().orElseThrow());
  }

  @Test
  void aLongSeriesIsThinnedEvenly() {
    Thinned<Integer> series = new Thinned<>(4);
    for (int i = 0; i < 100; i++) series.offer(Integer.valueOf(i)::intValue);
    assertEquals(List.of(0, 32, 64, 96), series.kept());
  }

  @Test
  void rarePathsGiveWayToFrequentOnes() {
    CallTree tree = new CallTree();
    for (int i = 0; i < 100_000; i++) {
      tree.add(List.of("main", "hot"), 1);
      tree.add(List.of("main", "rare " + i, "leaf"), 1);
    }
    assertTrue(size(tree.root()) <= CallTree.MAX_NODES + 2);
    CallTree.Node main = tree.root().callees().get("main");
    assertEquals(200_000, main.nanos());
    assertEquals(100_000, main.callees().get("hot").nanos());
  }

  private static int size(CallTree.Node node) {
    return 1 + node.callees().values().stream().mapToInt(BoundsTest::size).sum();
  }

  private static HeapUsage eden(long used) {
    HeapUsage.Pool empty = new HeapUsage.Pool(0, 0, 0);
    return new HeapUsage(new HeapUsage.Pool(used, used, used), empty, empty);
  }
}
