package dev.belljar.vm.gc.space;

import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.memory.Raw;

/**
 * An entry for each piece of the heap. Like the block, a table takes memory only where it has been
 * written to.
 *
 * @param shift by how many bits the table is smaller than the heap
 */
record SideTable(long pointer, int shift) {
  /** To release fewer bytes would cost more in page faults than it saves. */
  private static final long WORTH_RELEASING = 32 << 10;

  /** The table that follows this one, if this one describes the addresses below the end. */
  SideTable next(long heapEnd, int nextShift) {
    return new SideTable(Pages.roundUp(at(heapEnd) + Long.BYTES), nextShift);
  }

  private long at(long address) {
    return pointer + (address >>> shift);
  }

  /** Zeroes the entries of a range that will soon be used again. */
  void clear(long start, long end) {
    if (end > start) Raw.zero(at(start), at(end) - at(start));
  }

  /** Zeroes the entries of a range, and gives their memory back. */
  void release(long start, long end) {
    long first = Pages.roundUp(at(start));
    long last = Pages.roundDown(at(end));
    if (last - first < WORTH_RELEASING) {
      clear(start, end);
    } else {
      Raw.zero(at(start), first - at(start));
      Pages.release(first, last - first);
      Raw.zero(last, at(end) - last);
    }
  }

  void preferHugePages(long heapEnd) {
    Pages.preferHuge(pointer, Pages.roundDown(heapEnd >>> shift));
  }
}
