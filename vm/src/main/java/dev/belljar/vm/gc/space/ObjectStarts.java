package dev.belljar.vm.gc.space;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import java.util.function.LongPredicate;

/**
 * One bit for each word of frozen and old space, set where an object starts, and so one {@code
 * long} for each card. Gaps need no filler, an object is freed by clearing its bit, and no guest
 * can lead a walk astray.
 */
public final class ObjectStarts {
  static final int SHIFT = 6;

  private final SideTable table;
  private final long pointer;

  /** Shared with the snapshot's other isolates. */
  private long[] frozen;

  private boolean ownsFrozen;
  private long frozenEnd;

  private final LiveMap live;

  // In this range, an object that is not marked counts as freed already.
  private long unsweptStart;
  private long unsweptEnd;

  ObjectStarts(SideTable table, LiveMap live, HeapImage image) {
    this.live = live;
    this.table = table;
    pointer = table.pointer();
    frozen = image.starts();
    frozenEnd = image.end();
  }

  /** The address of the object that the lowest of a card's bits stands for. */
  public static long first(long card, long bits) {
    return card + ((long) Long.numberOfTrailingZeros(bits) << Layout.WORD_SHIFT);
  }

  private static long bit(long object) {
    return 1L << (object >>> Layout.WORD_SHIFT);
  }

  private long entry(long address) {
    return pointer + (address >>> Memory.CARD_SHIFT << 3);
  }

  private static int frozenIndex(long address) {
    return CardTable.index(address - Geometry.HEAP_START);
  }

  /** The bits of the card that holds an address. */
  public long on(long address) {
    if (address < frozenEnd) return frozen[frozenIndex(address)];
    long bits = UNSAFE.getLong(null, entry(address));
    return address < unsweptEnd && address >= unsweptStart ? bits & live.on(address) : bits;
  }

  /**
   * Frees the unmarked objects of a range of cards, at once as far as anyone can tell. Their
   * classes may be gone, and their references stale. {@link #sweepTo} does the work later.
   */
  public void beginSweep(long start, long end) {
    unsweptStart = start;
    unsweptEnd = end;
  }

  /** Clears the bits of the unmarked objects from one card up to another. No others are below. */
  public void sweepTo(long start, long end) {
    for (long card = start; card < end; card += Memory.CARD_SIZE) {
      long bits = UNSAFE.getLong(null, entry(card));
      if ((bits & ~live.on(card)) != 0) UNSAFE.putLong(null, entry(card), bits & live.on(card));
    }
    unsweptStart = end;
  }

  public void endSweep() {
    beginSweep(0, 0);
  }

  public boolean contains(long object) {
    return (on(object) & bit(object)) != 0;
  }

  /** The last object that starts below one card, and not below another. Zero if there is none. */
  public long lastBetween(long floor, long card) {
    for (long each = card - Memory.CARD_SIZE; each >= floor; each -= Memory.CARD_SIZE) {
      long bits = on(each);
      if (bits != 0) return first(each, Long.highestOneBit(bits));
    }
    return 0;
  }

  /** Stops at the first object that passes the test. The range starts where a card does. */
  public boolean find(long start, long end, LongPredicate test) {
    for (long card = start; card < end; card += Memory.CARD_SIZE) {
      for (long bits = on(card); bits != 0; bits &= bits - 1) {
        if (test.test(first(card, bits))) return true;
      }
    }
    return false;
  }

  public void add(long object) {
    UNSAFE.getAndBitwiseOrLong(null, entry(object), bit(object));
  }

  public void remove(long object) {
    if (object >= frozenEnd) {
      UNSAFE.getAndBitwiseAndLong(null, entry(object), ~bit(object));
      return;
    }
    if (!ownsFrozen) frozen = frozen.clone();
    ownsFrozen = true;
    frozen[frozenIndex(object)] &= ~bit(object);
  }

  public void clear(long start, long end) {
    table.clear(start, CardTable.roundUp(end));
  }

  public void release(long start, long end) {
    table.release(CardTable.roundUp(start), CardTable.roundUp(end));
  }

  void preferHugePages(long heapEnd) {
    table.preferHugePages(heapEnd);
  }

  /** Takes the objects below the end for frozen ones, and returns the bits of all such. */
  long[] freeze(long end) {
    long[] all = new long[frozenIndex(end)];
    for (int i = 0; i < all.length; i++) all[i] = on(Geometry.HEAP_START + CardTable.address(i));
    frozen = all;
    frozenEnd = end;
    ownsFrozen = false;
    return all;
  }

  /** Adds one worker's objects, with one write for each card. */
  public final class Recorder {
    private final boolean parallel;
    private long card;
    private long bits;

    public Recorder(boolean parallel) {
      this.parallel = parallel;
    }

    /** The objects that were recorded before must be complete: other workers may now scan them. */
    public void record(long object) {
      if ((object ^ card) >= Memory.CARD_SIZE) {
        flush();
        card = object;
      }
      bits |= bit(object);
    }

    public void flush() {
      if (bits == 0) return;
      long entry = entry(card);
      if (parallel) UNSAFE.getAndBitwiseOrLong(null, entry, bits);
      else UNSAFE.putLong(null, entry, UNSAFE.getLong(null, entry) | bits);
      bits = 0;
    }
  }
}
