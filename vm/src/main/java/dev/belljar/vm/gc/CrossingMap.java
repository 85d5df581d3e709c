package dev.belljar.vm.gc;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import java.util.Arrays;

/**
 * For each card of old and frozen space, the object that covers its first byte. Scanning a dirty
 * card starts there. The map is on the host side, where a guest cannot change it.
 */
final class CrossingMap {
  private final long start;
  private int[] objects;

  /**
   * @param start the address of the first card
   */
  CrossingMap(long start, int[] objects) {
    this.start = start;
    this.objects = objects;
  }

  void record(long address, long size) {
    if (((address - 1) ^ (address + size - 1)) >= Memory.CARD_SIZE) recordCrossing(address, size);
  }

  private void recordCrossing(long address, long size) {
    int last = index(address + size - 1);
    if (last >= objects.length) objects = Arrays.copyOf(objects, last + last / 2 + 1024);
    for (int card = index(address - 1) + 1; card <= last; card++) {
      objects[card] = Layout.reference(address);
    }
  }

  long objectCovering(long cardAddress) {
    return Layout.address(objects[index(cardAddress)]);
  }

  /** The entries for the cards that hold addresses below the given one. */
  int[] entriesBelow(long end) {
    return Arrays.copyOf(objects, index(end - 1) + 1);
  }

  private int index(long address) {
    return (int) ((address - start) >> Memory.CARD_SHIFT);
  }
}
