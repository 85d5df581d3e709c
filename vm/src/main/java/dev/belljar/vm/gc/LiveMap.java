package dev.belljar.vm.gc;

import dev.belljar.vm.memory.Layout;
import java.util.List;

/**
 * One bit for each word of the collected spaces, set for all words of a live object. An object's
 * place after compaction is then the count of the bits before it, so headers need no forwarding
 * address and one pass can both move objects and update them.
 *
 * <p>The bits of old space come first, then those of the survivors, then eden's.
 */
final class LiveMap {
  private static final int BLOCK_SHIFT = 6;

  private final Segment old;
  private final Segment survivors;
  private final Segment eden;
  private final long[] bits;

  /** For each element of {@link #bits}, the reference that its first live word moves to. */
  private final int[] destinations;

  /** The part of a space that is in use, and where its bits begin. */
  record Segment(long start, long end, long firstBit) {
    Segment(Space space, long firstBit) {
      this(space.start(), space.top(), firstBit);
    }

    boolean contains(long address) {
      return address >= start && address < end;
    }

    long bit(long address) {
      return firstBit + ((address - start) >>> Layout.WORD_SHIFT);
    }

    long address(long bit) {
      return start + ((bit - firstBit) << Layout.WORD_SHIFT);
    }
  }

  LiveMap(Spaces spaces) {
    old = new Segment(spaces.old, 0);
    survivors = new Segment(spaces.survivors, old.bit(old.end));
    eden = new Segment(spaces.eden, survivors.bit(survivors.end));
    bits = new long[block(eden.bit(eden.end)) + 1];
    destinations = new int[bits.length];
  }

  List<Segment> segments() {
    return List.of(old, survivors, eden);
  }

  /** For an address that is neither null nor frozen. */
  Segment segmentOf(long address) {
    return old.contains(address) ? old : youngSegmentOf(address);
  }

  private Segment youngSegmentOf(long address) {
    if (eden.contains(address)) return eden;
    if (survivors.contains(address)) return survivors;
    throw ObjectModel.corrupt(address, "lies outside the heap");
  }

  boolean isSet(long bit) {
    return (bits[block(bit)] & 1L << bit) != 0;
  }

  void set(long bit, long count) {
    int first = block(bit);
    int last = block(bit + count - 1);
    long head = -1L << bit;
    long tail = -1L >>> -(bit + count);
    if (first == last) {
      bits[first] |= head & tail;
    } else {
      bits[first] |= head;
      for (int i = first + 1; i < last; i++) bits[i] = -1;
      bits[last] |= tail;
    }
  }

  /** The address of the first live word from the given one on, or the segment's end. */
  long nextLive(Segment segment, long address) {
    return next(segment, address, 0);
  }

  long nextDead(Segment segment, long address) {
    return next(segment, address, -1);
  }

  private long next(Segment segment, long address, long inversion) {
    long bit = segment.bit(address);
    int block = block(bit);
    int last = block(segment.bit(segment.end));
    long candidates = (bits[block] ^ inversion) & -1L << bit;
    while (candidates == 0 && block < last) candidates = bits[++block] ^ inversion;
    long found = ((long) block << BLOCK_SHIFT) + Long.numberOfTrailingZeros(candidates);
    return Math.min(segment.address(found), segment.end);
  }

  /** Gives every live word a place from the start on, and returns the address after the last. */
  long assignDestinations(long start) {
    long next = start >>> Layout.WORD_SHIFT;
    for (int i = 0; i < bits.length; i++) {
      destinations[i] = (int) next;
      next += Long.bitCount(bits[i]);
    }
    return next << Layout.WORD_SHIFT;
  }

  long destination(long address) {
    long bit = segmentOf(address).bit(address);
    int block = block(bit);
    return Layout.address(destinations[block] + Long.bitCount(bits[block] & ~(-1L << bit)));
  }

  private static int block(long bit) {
    return (int) (bit >>> BLOCK_SHIFT);
  }
}
