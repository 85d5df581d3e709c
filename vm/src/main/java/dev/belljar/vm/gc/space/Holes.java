package dev.belljar.vm.gc.space;

import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Free ranges, sorted into bins by size: one bin for each small size, and one for each power of two
 * above those. Not for several threads.
 */
final class Holes {
  /** A smaller gap is left until a neighbour dies. */
  static final long SMALLEST = 16;

  /** Holes of fewer words have a bin for their size, which need not be stored. */
  private static final int EXACT_BINS = 32;

  /** The bins of holes from 256 bytes to 16 KiB. */
  private static final long MIDDLING_BINS = 0x3fL << EXACT_BINS;

  private final @Nullable IntStack[] bins = new IntStack[Long.SIZE];
  private long filledBins;
  private long bytes;
  private long count;

  long bytes() {
    return bytes;
  }

  long count() {
    return count;
  }

  private static int binOf(long size) {
    long words = size >>> Layout.WORD_SHIFT;
    return (int) (words < EXACT_BINS ? words : EXACT_BINS + log2(words) - log2(EXACT_BINS));
  }

  private static int log2(long value) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
  }

  void add(long start, long end) {
    if (end - start < SMALLEST) return;
    int index = binOf(end - start);
    IntStack bin = bins[index];
    if (bin == null) bins[index] = bin = new IntStack();
    if (index >= EXACT_BINS) bin.push(Layout.reference(end));
    bin.push(Layout.reference(start));
    filledBins |= 1L << index;
    bytes += end - start;
    count++;
  }

  /**
   * Gives an empty buffer a whole hole. A middling one is best: it keeps neighbours together, and
   * leaves the large ones to large objects.
   */
  boolean take(Buffer buffer, long least) {
    int index = binOf(least);
    long sure = filledBins & -1L << (index < EXACT_BINS ? index : index + 1);
    if (sure == 0) return (filledBins & 1L << index) != 0 && takeIfLarge(index, buffer, least);
    long preferred = (sure & MIDDLING_BINS) != 0 ? sure & MIDDLING_BINS : sure;
    pop(Long.numberOfTrailingZeros(preferred), buffer);
    return true;
  }

  private boolean takeIfLarge(int index, Buffer buffer, long least) {
    pop(index, buffer);
    if (buffer.fits(least)) return true;
    giveBack(buffer);
    return false;
  }

  private void pop(int index, Buffer buffer) {
    IntStack bin = Objects.requireNonNull(bins[index]);
    long start = Layout.address(bin.pop());
    buffer.set(
        start, index < EXACT_BINS ? start + Layout.address(index) : Layout.address(bin.pop()));
    if (bin.isEmpty()) filledBins &= ~(1L << index);
    bytes -= buffer.end - start;
    count--;
  }

  /** Takes what is left of a buffer. */
  void giveBack(Buffer buffer) {
    add(buffer.top, buffer.end);
    buffer.set(0, 0);
  }
}
