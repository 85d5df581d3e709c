package dev.belljar.vm.gc;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;
import static dev.belljar.vm.gc.Harness.CLASSES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeapTest {
  private Harness harness;
  private Heap heap;
  private Harness.Actor actor;
  private int[] roots;

  private void start(HeapOptions.Builder options) {
    harness = new Harness(options);
    heap = harness.heap;
    actor = harness.enter();
    roots = actor.roots;
  }

  @AfterEach
  void close() {
    harness.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5, 15})
  void objectIsPromotedAtTheTenuringThreshold(int threshold) {
    start(Harness.checkedHeap(16).maxTenuringThreshold(threshold));
    roots[0] = actor.newInstance(CLASSES.pair);
    for (int age = 0; age < threshold; age++) harness.collect(false);
    assertEquals(0, heap.usage().old().used());
    harness.collect(false);
    assertEquals(CLASSES.pair.instanceSize(), heap.usage().old().used());
  }

  @Test
  void survivorsThatFillHalfTheirSpaceArePromotedEarly() {
    start(Harness.checkedHeap(32).youngSize(10 * MEBIBYTE));
    roots[0] = actor.newArray(CLASSES.byteArray, 600_000);
    harness.collect(false);
    assertEquals(0, heap.usage().old().used());
    harness.collect(false);
    assertEquals(0, heap.usage().survivors().used());
  }

  @Test
  void flagsSizeTheGenerations() {
    start(Harness.checkedHeap(32).newRatio(3).survivorRatio(6));
    assertEquals(6 * MEBIBYTE, heap.usage().eden().committed());
    assertEquals(MEBIBYTE, heap.usage().survivors().committed());
  }

  @Test
  void objectsOverThePretenureThresholdStartOutOld() {
    start(Harness.checkedHeap(16).pretenureSizeThreshold(100_000));
    actor.newArray(CLASSES.byteArray, 90_000);
    assertEquals(0, heap.usage().old().used());
    actor.newArray(CLASSES.byteArray, 110_000);
    assertEquals(110_000 + Layout.ARRAY_ELEMENTS, heap.usage().old().used());
  }

  static Stream<Arguments> collectorsAndSizes() {
    return Stream.of(Collector.values())
        .flatMap(each -> IntStream.of(0, 1000, 300_000).mapToObj(size -> Arguments.of(each, size)));
  }

  @ParameterizedTest
  @MethodSource("collectorsAndSizes")
  void nineTenthsOfTheHeapCanBeLiveAndIsUsableAgainOnceDropped(Collector collector, int ballast) {
    start(Harness.checkedHeap(8).collector(collector));
    long live = 0;
    while ((roots[1] = actor.newArray(CLASSES.byteArray, ballast)) != 0) {
      int link = actor.newInstance(CLASSES.pair);
      if (link == 0) break;
      actor.set(link, "f0", roots[0]);
      actor.set(link, "f1", roots[1]);
      roots[0] = link;
      live += CLASSES.pair.instanceSize() + Layout.arraySize(ballast, 0);
    }
    assertTrue(live > heap.max() * 0.9 && live <= heap.max(), live + " bytes were live");
    roots[0] = 0;
    assertNotEquals(0, actor.newArray(CLASSES.byteArray, 7 << 20));
  }

  private void newReference(int root, VmClass type, int referentRoot) {
    roots[root] = actor.newInstance(type);
    actor.set(roots[root], "referent", roots[referentRoot]);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void weakIsClearedBeforeFinalizationAndPhantomAfter(boolean full) {
    start(Harness.checkedHeap(8));
    roots[0] = actor.newInstance(CLASSES.pair);
    newReference(1, CLASSES.weak, 0);
    newReference(2, CLASSES.finalizer, 0);
    newReference(3, CLASSES.phantom, 0);
    harness.weakRoots[0] = roots[0];
    harness.collect(full);
    assertEquals(0, heap.pendingReferences());
    assertEquals(roots[0], actor.get(roots[1], "referent"));
    assertEquals(roots[0], harness.weakRoots[0]);

    roots[0] = 0;
    harness.collect(full);
    assertEquals(0, actor.get(roots[1], "referent"));
    assertEquals(roots[2], heap.takePendingReferences());
    assertEquals(roots[1], actor.get(roots[2], "discovered"));
    harness.collect(full);
    assertEquals(0, heap.pendingReferences(), "an object is finalized once");
    assertNotEquals(0, actor.get(roots[3], "referent"));

    actor.set(roots[2], "referent", 0);
    harness.collect(full);
    assertEquals(roots[3], heap.takePendingReferences());
    assertEquals(0, harness.weakRoots[0]);
  }

  @ParameterizedTest
  @EnumSource(Collector.class)
  void aPromotedReferenceKeepsTheYoungOneThatIsPendingBehindIt(Collector collector) {
    start(Harness.checkedHeap(8).collector(collector).parallelThreads(1).maxTenuringThreshold(1));
    newReference(1, CLASSES.weak, 3);
    harness.collect(false);
    roots[3] = actor.newInstance(CLASSES.pair);
    actor.set(roots[1], "referent", roots[3]);
    newReference(0, CLASSES.weak, 3);
    newReference(2, CLASSES.weak, 3);
    roots[3] = 0;
    harness.collect(false);
    harness.collect(false);
    int pending = 0;
    for (int each = heap.takePendingReferences(); each != 0; each = actor.get(each, "discovered"))
      pending++;
    assertEquals(3, pending);
  }

  @ParameterizedTest
  @EnumSource(Collector.class)
  void aFrozenObjectKeepsAnotherThatHasLeftFrozenSpaceToGrow(Collector collector) {
    VmClass growing = CLASSES.generate("Growing", CLASSES.object, 1, 0);
    VmField[] added = CLASSES.generate("Added", CLASSES.object, 0, 2).fields();
    start(Harness.checkedHeap(8).collector(collector));
    roots[0] = actor.newInstance(CLASSES.pair);
    int instance = actor.newInstance(growing);
    actor.set(roots[0], "f0", instance);
    heap.freeze(harness);
    assertTrue(
        heap.enlarge(
            harness, Map.of(growing, growing.layout().with(added, growing.layout().fieldsEnd()))));
    harness.collect(true);
    assertFalse(heap.isFrozen(actor.get(roots[0], "f0")));
    assertEquals(growing.id(), harness.memory.classId(actor.get(roots[0], "f0")));
  }

  @ParameterizedTest
  @EnumSource(Collector.class)
  void softReferenceIsClearedOnlyWhenMemoryRunsOut(Collector collector) {
    start(Harness.checkedHeap(8).collector(collector));
    roots[0] = actor.newArray(CLASSES.byteArray, 5 << 20);
    newReference(1, CLASSES.soft, 0);
    roots[0] = 0;
    harness.collect(true);
    assertNotEquals(0, actor.get(roots[1], "referent"));
    assertNotEquals(0, actor.newArray(CLASSES.byteArray, 5 << 20));
    assertEquals(0, actor.get(roots[1], "referent"));
  }

  @ParameterizedTest
  @EnumSource(Collector.class)
  void frozenObjectStaysPutAndKeepsWhatItIsGiven(Collector collector) {
    start(Harness.checkedHeap(8).collector(collector).maxTenuringThreshold(0));
    roots[0] = actor.newInstance(CLASSES.pair);
    assertFalse(heap.isFrozen(roots[0]));
    heap.freeze(harness);
    int frozen = roots[0];
    roots[0] = 0;
    actor.set(frozen, "f0", actor.newInstance(CLASSES.derived));
    harness.collect(false);
    harness.collect(false);
    harness.collect(true);
    assertTrue(heap.isFrozen(frozen));
    assertEquals(CLASSES.derived.id(), harness.memory.classId(actor.get(frozen, "f0")));
  }

  @ParameterizedTest
  @EnumSource(Collector.class)
  void forgedArraysInsideEachOtherAreNotScannedOverAndOver(Collector collector) {
    start(Harness.checkedHeap(64).collector(collector));
    int arrays = 200_000;
    roots[0] = actor.newArray(CLASSES.objectArray, arrays);
    roots[1] = actor.newArray(CLASSES.byteArray, arrays * Layout.ARRAY_ELEMENTS);
    for (int i = 0; i < arrays; i++) {
      long forged = Layout.element(roots[1], arrays - 1 - i, 4);
      harness.memory.putInt(forged, CLASSES.byteArray.id());
      harness.memory.putInt(forged + Layout.ARRAY_LENGTH, i * Layout.ARRAY_ELEMENTS);
      actor.putReference(Layout.element(roots[0], i, 2), Layout.reference(forged));
    }
    roots[1] = 0;
    assertThrows(CorruptGuestError.class, () -> harness.collect(true));
  }

  @Test
  void verifierFindsAStoreWithoutABarrier() {
    start(Harness.checkedHeap(8));
    roots[0] = actor.newInstance(CLASSES.pair);
    harness.collect(true);
    int young = actor.newInstance(CLASSES.pair);
    harness.memory.putInt(Layout.address(roots[0]) + Layout.FIRST_FIELD, young);
    assertThrows(CorruptGuestError.class, () -> harness.collect(false));
  }
}
