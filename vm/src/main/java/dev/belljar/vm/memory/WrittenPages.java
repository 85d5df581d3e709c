package dev.belljar.vm.memory;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The pages of a {@link FrozenBlock} that its isolates usually write to. A new block copies them
 * before anything reads them. The system must interrupt every other processor to copy a page that
 * has been read, which would take a sixth of a brief job's time.
 */
final class WrittenPages {
  /** One block of so many is compared with the original as it is closed. */
  static final int SAMPLE_PERIOD = 32;

  private static final int MAX_COMPARED = 1024;
  private static final int MAX_COPIED = 64;

  /** The subtype cache starts as zeros, which are read first too. Few engines use more of it. */
  private static final int SUBTYPE_CACHE_IN_USE = 256 << 10;

  /** The addresses of the pages that are compared. */
  private final long[] pages;

  private final AtomicInteger closings = new AtomicInteger();
  private BitSet lastSample = new BitSet();
  private volatile long[] usual = {};

  /**
   * @param runs the start and the length of each run of frozen pages
   */
  WrittenPages(long[] runs) {
    long[] all = new long[MAX_COMPARED];
    int count = 0;
    for (long offset = 0; offset < SUBTYPE_CACHE_IN_USE; offset += Pages.SIZE)
      all[count++] = Layout.SUBTYPE_CACHE + offset;
    for (int i = 0; i < runs.length; i += 2) {
      for (long offset = 0; offset < runs[i + 1] && count < all.length; offset += Pages.SIZE)
        all[count++] = runs[i] + offset;
    }
    pages = Arrays.copyOf(all, count);
  }

  long[] usual() {
    return usual;
  }

  /** Makes the system copy the pages, with a write that needs no read and changes nothing. */
  void copyInto(Memory fresh) {
    for (long page : usual) Raw.UNSAFE.getAndAddInt(null, fresh.base() + page, 0);
  }

  /** A page is usual if the last two samples have both changed it. */
  void learnFrom(Memory closing, Memory pristine) {
    if (closings.incrementAndGet() % SAMPLE_PERIOD != 0) return;
    BitSet sample = new BitSet();
    byte[] now = new byte[Pages.SIZE];
    byte[] before = new byte[Pages.SIZE];
    for (int i = 0; i < pages.length; i++) {
      Raw.copy(closing.base() + pages[i], now, Pages.SIZE);
      Raw.copy(pristine.base() + pages[i], before, Pages.SIZE);
      sample.set(i, !Arrays.equals(now, before));
    }
    synchronized (this) {
      lastSample.and(sample);
      usual = lastSample.stream().limit(MAX_COPIED).mapToLong(i -> pages[i]).toArray();
      lastSample = sample;
    }
  }
}
