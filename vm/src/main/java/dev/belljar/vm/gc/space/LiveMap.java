package dev.belljar.vm.gc.space;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;

/**
 * One bit for each word of the heap, set for all words of a marked object. An object's place after
 * compaction is then the count of the bits before it, so headers need no forwarding address and one
 * pass can both move objects and update them. The map is clear between collections.
 */
public final class LiveMap {
  /** A compaction can divide the heap at the first object of any chunk. */
  public static final long CHUNK = Geometry.PAGE;

  private static final int CHUNK_SHIFT = 12;

  private final SideTable bitTable;

  /** For each card, the reference that its first live word moves to. */
  private final SideTable destinationTable;

  /**
   * For each chunk, the end of the marked object that starts in the one before and runs into it.
   */
  private final SideTable overhangTable;

  private final long bits;
  private final long destinations;
  private final long overhangs;

  LiveMap(SideTable before, long heapEnd) {
    bitTable = before.next(heapEnd, 6);
    destinationTable = bitTable.next(heapEnd, 7);
    overhangTable = destinationTable.next(heapEnd, CHUNK_SHIFT - 2);
    bits = bitTable.pointer();
    destinations = destinationTable.pointer();
    overhangs = overhangTable.pointer();
  }

  SideTable lastTable() {
    return overhangTable;
  }

  private long entry(long address) {
    return bits + (address >>> Memory.CARD_SHIFT << 3);
  }

  /** The bits of a card for the words from this one on. */
  private static long from(long address) {
    return -1L << (address >>> Layout.WORD_SHIFT);
  }

  /** The bits of the last word's card for the words below the end. */
  private static long below(long end) {
    return -1L >>> -(end >>> Layout.WORD_SHIFT);
  }

  /** The bits of the card that holds an address. */
  public long on(long address) {
    return UNSAFE.getLong(null, entry(address));
  }

  public boolean isMarked(long object) {
    return (on(object) & 1L << (object >>> Layout.WORD_SHIFT)) != 0;
  }

  /** Returns false if another worker was first. */
  public boolean mark(long object, long size, boolean parallel) {
    long end = object + size;
    boolean crosses = (object ^ (end - 1)) >= Memory.CARD_SIZE;
    long head = crosses ? from(object) : from(object) & below(end);
    if ((set(object, head, parallel) & head & -head) != 0) return false;
    if (crosses) markRest(object, end, parallel);
    return true;
  }

  private long set(long address, long wanted, boolean parallel) {
    long entry = entry(address);
    if (parallel) return UNSAFE.getAndBitwiseOrLong(null, entry, wanted);
    long before = UNSAFE.getLong(null, entry);
    UNSAFE.putLong(null, entry, before | wanted);
    return before;
  }

  private void markRest(long object, long end, boolean parallel) {
    long last = entry(end - 1);
    for (long entry = entry(object) + Long.BYTES; entry < last; entry += Long.BYTES) {
      UNSAFE.putLong(null, entry, -1L);
    }
    set(end - 1, below(end), parallel);
    if ((object ^ (end - 1)) >= CHUNK) {
      UNSAFE.putInt(null, overhangEntry(object + CHUNK), Layout.reference(end));
    }
  }

  /** Makes a marker take all that lies on these cards for granted, now or later. */
  public void markAll(long start, long end) {
    UNSAFE.setMemory(null, entry(start), entry(end) - entry(start), (byte) -1);
  }

  private long overhangEntry(long address) {
    return overhangs + (address >>> CHUNK_SHIFT << 2);
  }

  /** The end of an object's chunk, or that of the marked object which runs out of the chunk. */
  public long endOfChunk(long object) {
    long next = (object & -CHUNK) + CHUNK;
    return Math.max(next, Layout.address(UNSAFE.getInt(null, overhangEntry(next))));
  }

  /** The address of the first live word from the given one on, or the end. */
  public long nextLive(long address, long end) {
    return next(address, end, 0);
  }

  public long nextDead(long address, long end) {
    return next(address, end, -1);
  }

  private long next(long address, long end, long inversion) {
    long card = address & -Memory.CARD_SIZE;
    long candidates = (on(card) ^ inversion) & from(address);
    while (candidates == 0 && (card += Memory.CARD_SIZE) < end) candidates = on(card) ^ inversion;
    return Math.min(ObjectStarts.first(card, candidates), end);
  }

  /** The live bytes of a range that is not empty. */
  public long bytesIn(long start, long end) {
    long words = -Long.bitCount(on(start) & ~from(start));
    words -= Long.bitCount(on(end - 1) & ~below(end));
    int cards = CardTable.index(end - 1) - CardTable.index(start) + 1;
    long first = entry(start);
    for (int i = 0; i < cards; i++) words += Long.bitCount(UNSAFE.getLong(null, first + 8L * i));
    return words << Layout.WORD_SHIFT;
  }

  /** Gives the objects that start in the rest of a chunk their places, from the target on. */
  public void assignDestinations(long start, long target) {
    int next = Layout.reference(target) - Long.bitCount(on(start) & ~from(start));
    long end = (start & -CHUNK) + CHUNK;
    for (long card = start & -Memory.CARD_SIZE; card < end; card += Memory.CARD_SIZE) {
      UNSAFE.putInt(null, destinationEntry(card), next);
      next += Long.bitCount(on(card));
    }
  }

  private long destinationEntry(long address) {
    return destinations + (address >>> Memory.CARD_SHIFT << 2);
  }

  public @Ref int destination(long object) {
    return UNSAFE.getInt(null, destinationEntry(object))
        + Long.bitCount(on(object) & ~from(object));
  }

  /** Clears the map for a range that starts where a chunk does, and gives its memory back. */
  public void release(long start, long end) {
    long last = (end + CHUNK - 1) & -CHUNK;
    bitTable.release(start, last);
    destinationTable.release(start, last);
    overhangTable.release(start, last);
  }

  void preferHugePages(long heapEnd) {
    bitTable.preferHugePages(heapEnd);
    destinationTable.preferHugePages(heapEnd);
  }
}
