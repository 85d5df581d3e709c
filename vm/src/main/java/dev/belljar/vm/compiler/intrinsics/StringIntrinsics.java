package dev.belljar.vm.compiler.intrinsics;

import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsics.*;
import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;

/**
 * Intrinsics that compare, search and recode the bytes of strings, a word at a time where that
 * pays.
 */
public final class StringIntrinsics {
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private StringIntrinsics() {}

  public static long equalBytes(ThreadContext thread, @Ref int a, @Ref int b) {
    int length = length(thread, a);
    if (a == 0 || b == 0 || length > MAX_BYTES) return DECLINED;
    return length == length(thread, b)
            && ArrayIntrinsics.mismatch(thread, bytes(thread, a), bytes(thread, b), length) < 0
        ? 1
        : 0;
  }

  public static long compareTo(ThreadContext thread, @Ref int a, @Ref int b) {
    int aLength = length(thread, a);
    int bLength = length(thread, b);
    int common = Math.min(aLength, bLength);
    if (a == 0 || b == 0 || common > MAX_BYTES) return DECLINED;
    long first = bytes(thread, a);
    long second = bytes(thread, b);
    int at = ArrayIntrinsics.mismatch(thread, first, second, common);
    return at < 0
        ? aLength - bLength
        : (UNSAFE.getByte(null, first + at) & 0xff) - (UNSAFE.getByte(null, second + at) & 0xff);
  }

  private static long bytes(Mutator thread, @Ref int array) {
    return thread.pointer(array) + Layout.ARRAY_ELEMENTS;
  }

  public static long indexOfChar(
      ThreadContext thread, @Ref int text, int wanted, int from, int end) {
    long start = wanted >>> 8 == 0 ? range(thread, text, from, end - from, 0) : 0;
    if (start == 0) return DECLINED;
    int at = find(thread, start, end - from, wanted);
    return at < 0 ? -1 : from + at;
  }

  /** The offset of the first byte with this value, or -1. */
  private static int find(ThreadContext thread, long start, int size, int value) {
    long pattern = value * LOW_BITS;
    for (int at = 0; at < size; at += Long.BYTES) {
      long word = firstByteLowest(UNSAFE.getLong(null, start + at)) ^ pattern;
      long zeros = (word - LOW_BITS) & ~word & HIGH_BITS;
      if (zeros == 0) continue;
      Prices.spendOnElements(thread, at);
      int found = at + (Long.numberOfTrailingZeros(zeros) >> 3);
      return found < size ? found : -1;
    }
    Prices.spendOnElements(thread, size);
    return -1;
  }

  private static long firstByteLowest(long word) {
    return Raw.BIG_ENDIAN ? Long.reverseBytes(word) : word;
  }

  public static long indexOf(
      ThreadContext thread, @Ref int text, int length, @Ref int word, int wordLength, int from) {
    long start = range(thread, text, from, length - from, 0);
    long wanted = range(thread, word, 0, wordLength, 0);
    if (start == 0
        || wanted == 0
        || wordLength == 0
        || (long) (length - from) * wordLength > 16L * MAX_BYTES) return DECLINED;
    int first = UNSAFE.getByte(null, wanted) & 0xff;
    int places = length - from - wordLength + 1;
    for (int at = 0; at < places; at++) {
      int skipped = find(thread, start + at, places - at, first);
      if (skipped < 0) break;
      at += skipped;
      Prices.spendOnBytes(thread, 1);
      if (ArrayIntrinsics.mismatch(thread, start + at, wanted, wordLength) < 0)
        return (long) from + at;
    }
    return -1;
  }

  public static long countPositives(ThreadContext thread, @Ref int array, int from, int length) {
    long start = range(thread, array, from, length, 0);
    if (start == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    for (int at = 0; at < length; at += Long.BYTES) {
      long negatives = firstByteLowest(UNSAFE.getLong(null, start + at)) & HIGH_BITS;
      if (negatives != 0)
        return Math.min(length, at + (Long.numberOfTrailingZeros(negatives) >> 3));
    }
    return length;
  }

  public static long inflate(
      ThreadContext thread, @Ref int source, int from, @Ref int target, int to, int length) {
    long bytes = range(thread, source, from, length, 0);
    long chars = range(thread, target, to, length, 1);
    if (bytes == 0 || chars == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    for (int i = 0; i < length; i++)
      UNSAFE.putChar(null, chars + 2L * i, (char) (UNSAFE.getByte(null, bytes + i) & 0xff));
    return 0;
  }

  public static long compress(
      ThreadContext thread, @Ref int source, int from, @Ref int target, int to, int length) {
    return narrow(thread, source, from, target, to, length, 0xff);
  }

  public static long encodeAscii(
      ThreadContext thread, @Ref int source, int from, @Ref int target, int to, int length) {
    return narrow(thread, source, from, target, to, length, 0x7f);
  }

  /** Copies chars as bytes until one is too large, and returns how many it copied. */
  private static long narrow(
      ThreadContext thread,
      @Ref int source,
      int from,
      @Ref int target,
      int to,
      int length,
      int largest) {
    long chars = range(thread, source, from, length, 1);
    long bytes = range(thread, target, to, length, 0);
    if (bytes == 0 || chars == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    for (int i = 0; i < length; i++) {
      char c = UNSAFE.getChar(null, chars + 2L * i);
      if (c > largest) return i;
      UNSAFE.putByte(null, bytes + i, (byte) c);
    }
    return length;
  }
}
