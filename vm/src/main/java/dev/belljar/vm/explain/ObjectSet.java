package dev.belljar.vm.explain;

import dev.belljar.vm.memory.Ref;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A set of objects, with one bit for each word of the parts of the heap that hold any. */
final class ObjectSet {
  private static final int PAGE_SHIFT = 18;
  private static final int WORDS = (1 << PAGE_SHIFT) / Long.SIZE;

  private final long[] @Nullable [] pages = new long[1 << (Integer.SIZE - PAGE_SHIFT)][];

  /** Returns false if it was there already. */
  boolean add(@Ref int object) {
    long[] page = pages[object >>> PAGE_SHIFT];
    if (page == null) page = pages[object >>> PAGE_SHIFT] = new long[WORDS];
    long before = page[wordOf(object)];
    page[wordOf(object)] = before | 1L << object;
    return (before & 1L << object) == 0;
  }

  /** For each member, how many lie below it. Nothing may be added afterwards. */
  IntUnaryOperator ranks() {
    int[][] below = new int[pages.length][];
    int count = 0;
    for (int index = 0; index < pages.length; index++) {
      long[] page = pages[index];
      if (page == null) continue;
      below[index] = new int[WORDS];
      for (int word = 0; word < WORDS; word++) {
        below[index][word] = count;
        count += Long.bitCount(page[word]);
      }
    }
    return object ->
        below[object >>> PAGE_SHIFT][wordOf(object)]
            + Long.bitCount(pages[object >>> PAGE_SHIFT][wordOf(object)] & (1L << object) - 1);
  }

  private static int wordOf(@Ref int object) {
    return object >>> 6 & WORDS - 1;
  }
}
