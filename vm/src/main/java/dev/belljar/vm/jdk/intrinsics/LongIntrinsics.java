package dev.belljar.vm.jdk.intrinsics;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;

/** Bit operations that are one instruction on the host. */
@NativesOf("java/lang/Long")
public final class LongIntrinsics {
  private LongIntrinsics() {}

  @Native(leaf = true, pure = true)
  public static int bitCount(long x) {
    return Long.bitCount(x);
  }

  @Native(leaf = true, pure = true)
  public static int numberOfLeadingZeros(long x) {
    return Long.numberOfLeadingZeros(x);
  }

  @Native(leaf = true, pure = true)
  public static int numberOfTrailingZeros(long x) {
    return Long.numberOfTrailingZeros(x);
  }

  @Native(leaf = true, pure = true)
  public static long reverseBytes(long x) {
    return Long.reverseBytes(x);
  }

  @Native(leaf = true, pure = true)
  public static long reverse(long x) {
    return Long.reverse(x);
  }

  @Native(leaf = true, pure = true)
  public static long compress(long x, long mask) {
    return Long.compress(x, mask);
  }

  @Native(leaf = true, pure = true)
  public static long expand(long x, long mask) {
    return Long.expand(x, mask);
  }
}
