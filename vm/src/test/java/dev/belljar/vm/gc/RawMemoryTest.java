package dev.belljar.vm.gc;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.memory.CorruptGuestError;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RawMemoryTest {
  @AutoClose private final Harness harness = new Harness(Harness.checkedHeap(32));
  private final RawMemory raw = harness.heap.rawMemory();

  @Test
  void allocationsNeverOverlapAndGapsMergeAgain() {
    SplittableRandom random = new SplittableRandom(1);
    TreeMap<Long, Long> ends = new TreeMap<>();
    for (int step = 0; step < 20_000; step++) {
      long size = 1 + random.nextLong(1L << random.nextInt(22));
      long address = raw.allocate(size);
      if (address != 0) {
        Map.Entry<Long, Long> before = ends.lowerEntry(address + size);
        assertTrue(before == null || before.getValue() <= address);
        harness.memory.checkRange(address, size);
        ends.put(address, address + size);
      }
      Long victim = ends.ceilingKey(random.nextLong(ends.lastKey() + 1));
      if (random.nextInt(5) != 0) {
        raw.free(victim);
        ends.remove(victim);
      }
    }
    ends.keySet().forEach(raw::free);
    assertEquals(0, raw.used());
    assertNotEquals(0, raw.allocate(32 * MEBIBYTE));
  }

  @Test
  void reallocationKeepsTheBytes() {
    long address = raw.allocate(8);
    harness.memory.putLong(address, 42);
    assertEquals(0, raw.reallocate(address, Long.MAX_VALUE));
    assertEquals(42, harness.memory.getLong(raw.reallocate(address, 20 * MEBIBYTE)));
  }

  @Test
  void wrongOrRepeatedFreeIsCorruption() {
    long address = raw.allocate(64);
    assertThrows(CorruptGuestError.class, () -> raw.free(address + 16));
    raw.free(address);
    assertThrows(CorruptGuestError.class, () -> raw.free(address));
  }

  @Test
  void tinyAllocationsCannotGrowTheBooksWithoutBound() {
    int count = 0;
    while (raw.allocate(1) != 0) count++;
    assertTrue(count < 200_000, count + " allocations");
  }

  @Test
  void snapshotKeepsSmallAllocationsAndRefusesLargeOnes() {
    long freed = raw.allocate(100);
    long kept = raw.allocate(100);
    raw.free(freed);
    try (Harness restored = harness.snapshot(Harness.checkedHeap(8))) {
      assertEquals(freed, restored.heap.rawMemory().allocate(100));
      restored.heap.rawMemory().free(kept);
    }
    raw.allocate(16 * MEBIBYTE);
    assertThrows(IllegalStateException.class, () -> harness.heap.freeze(harness));
  }
}
