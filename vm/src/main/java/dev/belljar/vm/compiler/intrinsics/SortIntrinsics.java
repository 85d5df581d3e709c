package dev.belljar.vm.compiler.intrinsics;

import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsics.DECLINED;
import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsics.range;
import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Ref;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/**
 * Intrinsics for the recursive step of {@code DualPivotQuicksort}. The host sorts a copy, with
 * vector instructions that bytecode cannot name. The guest still splits a long run itself.
 */
public final class SortIntrinsics {
  /** So many elements take about a millisecond. */
  private static final int MAX_LENGTH = 1 << 14;

  private SortIntrinsics() {}

  public static long ints(
      ThreadContext thread, @Ref int sorter, @Ref int array, int bits, int from, int to) {
    long start = shortRun(thread, array, from, to, 2);
    if (start == 0) return DECLINED;
    Prices.spendOnSorting(thread, to - from);
    int[] copy = new int[to - from];
    long base = Unsafe.ARRAY_INT_BASE_OFFSET;
    UNSAFE.copyMemory(null, start, copy, base, (long) copy.length * Integer.BYTES);
    Arrays.sort(copy);
    UNSAFE.copyMemory(copy, base, null, start, (long) copy.length * Integer.BYTES);
    return 0;
  }

  public static long longs(
      ThreadContext thread, @Ref int sorter, @Ref int array, int bits, int from, int to) {
    long start = shortRun(thread, array, from, to, 3);
    if (start == 0) return DECLINED;
    Prices.spendOnSorting(thread, to - from);
    long[] copy = new long[to - from];
    long base = Unsafe.ARRAY_LONG_BASE_OFFSET;
    UNSAFE.copyMemory(null, start, copy, base, (long) copy.length * Long.BYTES);
    Arrays.sort(copy);
    UNSAFE.copyMemory(copy, base, null, start, (long) copy.length * Long.BYTES);
    return 0;
  }

  private static long shortRun(ThreadContext thread, @Ref int array, int from, int to, int shift) {
    return to - from > MAX_LENGTH ? 0 : range(thread, array, from, to - from, shift);
  }
}
