package dev.belljar.vm.gc.space;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Memory;

/**
 * The cards that point into the old regions which G1 means to empty.
 *
 * <p>Those regions are collected in a fixed order, the most <em>urgent</em> first. So it is enough
 * to file each card under the most urgent region that it points into: when that is collected, the
 * card is scanned and filed again. All the sets together then take two bytes for each card, however
 * the guest links its objects.
 */
public final class RememberedSets {
  private static final int SHIFT = Memory.CARD_SHIFT - 1;

  private final Metadata heap;
  private final SideTable table;
  private final long pointer;

  public RememberedSets(Metadata heap) {
    this.heap = heap;
    table = heap.live.lastTable().next(heap.geometry.heapEnd(), SHIFT);
    pointer = table.pointer();
  }

  private long entry(long address) {
    return pointer + (address >>> Memory.CARD_SHIFT << 1);
  }

  /** Zero if the card of this address is in no set. */
  public int urgencyAt(long address) {
    return UNSAFE.getChar(null, entry(address));
  }

  /** Any worker may call this. */
  public void add(long slot, int urgency) {
    for (int known; (known = urgencyAt(slot)) < urgency; ) {
      if (UNSAFE.compareAndSetChar(null, entry(slot), (char) known, (char) urgency)) return;
    }
  }

  /** Takes a range's cards out of the sets that are at least so urgent, and makes them dirty. */
  public void moveToCards(long start, long end, int urgency) {
    // Four cards at a time.
    for (long four = start; four < end; four += 4 * Memory.CARD_SIZE) {
      if (UNSAFE.getLong(null, entry(four)) == 0) continue;
      for (int i = 0; i < 4; i++) {
        long card = four + (long) i * Memory.CARD_SIZE;
        if (urgencyAt(card) < urgency) continue;
        UNSAFE.putChar(null, entry(card), (char) 0);
        heap.cards.set(card, Memory.DIRTY);
      }
    }
  }

  public void clear() {
    table.release(0, heap.geometry.heapEnd());
  }
}
