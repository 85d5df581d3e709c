package dev.belljar.vm.gc;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;
import static dev.belljar.vm.gc.Harness.CLASSES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.gc.Pause.Failure;
import dev.belljar.vm.gc.Pause.Kind;
import dev.belljar.vm.memory.Layout;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** CMS and G1, step by step: a cycle here advances only when the test says so. */
class ConcurrentCollectorsTest {
  private Harness harness;
  private Harness.Actor actor;
  private int[] roots;

  private static HeapOptions.Builder heapOf(Collector collector, int mebibytes) {
    return Harness.checkedHeap(mebibytes).collector(collector).maxTenuringThreshold(0);
  }

  private void start(HeapOptions.Builder options) {
    harness = new Harness(options);
    harness.isShortOfThreads = true;
    actor = harness.enter();
    roots = actor.roots;
  }

  @AfterEach
  void close() {
    harness.close();
  }

  /** Puts a link, which holds so many bytes, at the head of a root's list. */
  private void grow(int root, int ballast) {
    roots[15] = actor.newArray(CLASSES.byteArray, ballast);
    int link = actor.newInstance(CLASSES.pair);
    assertTrue(roots[15] != 0 && link != 0, "the heap is full");
    actor.set(link, "f0", roots[root]);
    actor.set(link, "f1", roots[15]);
    roots[root] = link;
    roots[15] = 0;
  }

  private int length(int root) {
    int length = 0;
    for (int link = roots[root]; link != 0; link = actor.get(link, "f0")) length++;
    return length;
  }

  private void runCycle() {
    harness.startCycle();
    harness.finishCycle();
  }

  /** Leaves old space as small live objects, with dead ones between them. */
  private void fragment(int mebibytes) {
    for (int i = 0; i < mebibytes * MEBIBYTE / 480; i++) grow(0, 480 - 40);
    harness.collect(true);
    for (int link = roots[0]; link != 0; link = actor.get(link, "f0")) actor.set(link, "f1", 0);
  }

  @Test
  void cmsPromotesIntoTheHolesThatItsSweepHasFound() {
    start(
        heapOf(Collector.CONCURRENT_MARK_SWEEP, 32)
            .youngSize(2 * MEBIBYTE)
            .initiatingOccupancy(100));
    fragment(24);
    runCycle();
    assertTrue(harness.heap.usage().old().used() < 3 * MEBIBYTE);
    long full = harness.count(Pause::full);
    for (int i = 0; i < 100_000; i++) grow(1, 160);
    assertEquals(full, harness.count(Pause::full));
    assertEquals(100_000, length(1));
  }

  @Test
  void cmsCompactsWhenNoHoleIsLargeEnough() {
    start(
        heapOf(Collector.CONCURRENT_MARK_SWEEP, 32)
            .youngSize(2 * MEBIBYTE)
            .initiatingOccupancy(100));
    fragment(26);
    runCycle();
    harness.pauses.clear();
    for (int i = 0; i < 2000; i++) grow(1, 5000);
    Pause failed =
        harness.pauses.stream().filter(each -> each.failure() != null).findFirst().orElseThrow();
    assertEquals(Failure.PROMOTION, failed.failure());
    assertTrue(harness.pauses.get(harness.pauses.indexOf(failed) + 1).full());
    assertEquals(2000, length(1));
  }

  @Test
  void cmsCompactsWhenOldSpaceFillsDuringACycle() {
    start(heapOf(Collector.CONCURRENT_MARK_SWEEP, 32).initiatingOccupancy(100));
    fragment(20);
    harness.startCycle();
    assertNotEquals(0, actor.newArray(CLASSES.byteArray, 20 << 20));
    assertEquals(Failure.CONCURRENT_MODE, harness.pauses.getLast().failure());
    assertFalse(harness.heap.assistCycle());
  }

  @Test
  void cmsStartsACycleAtItsInitiatingOccupancy() {
    start(
        heapOf(Collector.CONCURRENT_MARK_SWEEP, 44)
            .youngSize(4 * MEBIBYTE)
            .initiatingOccupancy(50));
    while (harness.count(each -> each.kind() == Kind.INITIAL_MARK) == 0) grow(0, 1000);
    assertEquals(22, (double) harness.pauses.getLast().after().old().used() / MEBIBYTE, 2);
  }

  /** Only the cards tell the marker of such a move, and a young collection cleans them. */
  @Test
  void cmsFindsWhatWasMovedToWhereItHadBeen() {
    start(heapOf(Collector.CONCURRENT_MARK_SWEEP, 32));
    grow(0, 8);
    harness.collect(true);
    harness.startCycle();
    roots[1] = actor.get(roots[0], "f1");
    actor.set(roots[0], "f1", 0);
    while (!harness.isPauseWanted.get()) harness.heap.assistCycle();
    actor.set(roots[0], "f1", roots[1]);
    roots[1] = 0;
    harness.finishCycle();
    assertEquals(8, harness.memory.arrayLength(actor.get(roots[0], "f1")));
    assertEquals(1, harness.count(each -> each.kind() == Kind.REMARK));
  }

  @ParameterizedTest
  @EnumSource(names = {"CONCURRENT_MARK_SWEEP", "G1"})
  void aGuestThatOutrunsTheCollectorsThreadsDoesTheirWork(Collector collector) {
    start(heapOf(collector, 32).youngSize(MEBIBYTE).verifyAfterCollection(false));
    roots[0] = actor.newArray(CLASSES.objectArray, 20_000);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 300_000; i++) {
      int value = actor.newArray(CLASSES.byteArray, 400);
      actor.putReference(Layout.element(roots[0], random.nextInt(20_000), 2), value);
    }
    assertEquals(0, harness.count(Pause::full));
    assertTrue(harness.count(each -> each.kind() == Kind.REMARK) > 3);
  }

  @Test
  void g1EmptiesFragmentedRegionsInSeveralMixedCollections() {
    start(heapOf(Collector.G1, 64).maxPauseMillis(1).initiatingOccupancy(100));
    fragment(40);
    int links = length(0);
    runCycle();
    harness.pauses.clear();
    do harness.collect(false);
    while (harness.pauses.getLast().kind() == Kind.MIXED);
    assertTrue(harness.pauses.size() > 2, harness.pauses.size() + " pauses");
    assertTrue(harness.heap.usage().old().used() < 6 * MEBIBYTE);
    assertEquals(links, length(0));
  }

  @Test
  void g1FreesMoreThanItPromotesEvenIfThatMissesItsGoal() {
    start(
        heapOf(Collector.G1, 64)
            .youngSize(4 * MEBIBYTE)
            .regionSize(64 << 10)
            .maxPauseMillis(1)
            .initiatingOccupancy(10));
    fragment(40);
    runCycle();
    harness.pauses.clear();
    while (harness.pauses.size() < 4) grow(1, 100);
    Pause last = harness.pauses.getLast();
    assertEquals(Kind.MIXED, last.kind());
    assertTrue(last.after().old().used() < last.before().old().used(), last.toString());
  }

  @Test
  void g1DoesNotTakeWhatAMixedCollectionCopiesForGrowth() {
    start(heapOf(Collector.G1, 64).regionSize(64 << 10).maxPauseMillis(1).initiatingOccupancy(10));
    for (int i = 0; i < 40 * MEBIBYTE / 4000; i++) grow(0, 4000 - 40);
    harness.collect(true);
    for (int i = 0, link = roots[0]; link != 0; link = actor.get(link, "f0"))
      if (i++ % 4 == 0) actor.set(link, "f1", 0);
    runCycle();
    harness.pauses.clear();
    do harness.collect(false);
    while (harness.pauses.getLast().kind() == Kind.MIXED);
    // To free twice what the last pause copied would take six times as many regions each time.
    assertTrue(harness.pauses.size() > 6, harness.pauses.size() + " pauses");
  }

  @Test
  void g1GoesOnAfterAFailedEvacuation() {
    start(heapOf(Collector.G1, 16).youngSize(15 * MEBIBYTE).initiatingOccupancy(100));
    int links = 0;
    for (; harness.pauses.isEmpty(); links++) grow(0, 100);
    assertEquals(Failure.EVACUATION, harness.pauses.getFirst().failure());
    assertEquals(links, length(0));
    roots[0] = 0;
    runCycle();
    assertTrue(harness.heap.usage().old().used() < MEBIBYTE);
    assertEquals(0, harness.count(Pause::full));
  }

  @Test
  void g1FreesHumongousObjectsInYoungCollectionsUnlessOldOnesHoldThem() {
    start(heapOf(Collector.G1, 32));
    grow(0, 1 << 20);
    for (int i = 0; i < 200; i++) roots[1] = actor.newArray(CLASSES.objectArray, 1 << 18);
    harness.collect(false);
    assertEquals(harness.pauses.size(), harness.count(each -> each.kind() == Kind.YOUNG));
    assertEquals(2, harness.heap.usage().old().used() / MEBIBYTE);
    roots[0] = 0;
    runCycle();
    assertEquals(1, harness.heap.usage().old().used() / MEBIBYTE);
  }
}
