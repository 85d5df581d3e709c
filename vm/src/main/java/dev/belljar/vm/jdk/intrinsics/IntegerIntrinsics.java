package dev.belljar.vm.jdk.intrinsics;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;

/** Bit operations that are one instruction on the host. */
@NativesOf("java/lang/Integer")
public final class IntegerIntrinsics {
  private IntegerIntrinsics() {}

  @Native(leaf = true, pure = true)
  public static int bitCount(int x) {
    return Integer.bitCount(x);
  }

  @Native(leaf = true, pure = true)
  public static int numberOfLeadingZeros(int x) {
    return Integer.numberOfLeadingZeros(x);
  }

  @Native(leaf = true, pure = true)
  public static int numberOfTrailingZeros(int x) {
    return Integer.numberOfTrailingZeros(x);
  }

  @Native(leaf = true, pure = true)
  public static int reverseBytes(int x) {
    return Integer.reverseBytes(x);
  }

  @Native(leaf = true, pure = true)
  public static int reverse(int x) {
    return Integer.reverse(x);
  }

  @Native(leaf = true, pure = true)
  public static int compress(int x, int mask) {
    return Integer.compress(x, mask);
  }

  @Native(leaf = true, pure = true)
  public static int expand(int x, int mask) {
    return Integer.expand(x, mask);
  }
}
