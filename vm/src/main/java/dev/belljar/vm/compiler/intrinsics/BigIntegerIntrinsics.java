package dev.belljar.vm.compiler.intrinsics;

import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsics.*;
import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;

/**
 * Intrinsics for the inner loops of {@code BigInteger}, on 64-bit limbs. Its magnitudes are arrays
 * of 32-bit digits, most significant first, so each loop walks backwards from the end of its
 * arrays.
 */
public final class BigIntegerIntrinsics {
  private static final long DIGIT = 0xffffffffL;
  private static final int MAX_DIGIT_PRODUCTS = 1 << 18;

  private BigIntegerIntrinsics() {}

  public static long multiply(
      ThreadContext thread, @Ref int x, int xLength, @Ref int y, int yLength, @Ref int z) {
    long xStart = range(thread, x, 0, xLength, 2);
    long yStart = range(thread, y, 0, yLength, 2);
    long zStart = range(thread, z, 0, xLength + yLength, 2);
    if (xStart == 0
        || yStart == 0
        || zStart == 0
        || z == x
        || z == y
        || (long) xLength * yLength > MAX_DIGIT_PRODUCTS) return DECLINED;
    Prices.spendOnProduct(thread, xLength, yLength);
    UNSAFE.setMemory(null, zStart, 4L * (xLength + yLength), (byte) 0);
    long yEnd = yStart + 4L * yLength;
    int left = xLength;
    for (; left >= 2; left -= 2) {
      long rowEnd = zStart + 4L * (left + yLength);
      putLimb(
          rowEnd - 4L * yLength - 8,
          addProduct(rowEnd, yEnd, yLength, getLimb(xStart + 4L * left - 8)));
    }
    if (left == 1)
      UNSAFE.putInt(
          null,
          zStart,
          (int)
              addProduct(
                  zStart + 4L * (1 + yLength), yEnd, yLength, UNSAFE.getInt(null, xStart) & DIGIT));
    return z;
  }

  public static long square(ThreadContext thread, @Ref int x, int length, @Ref int z, int zLength) {
    return zLength == 2L * length ? multiply(thread, x, length, x, length, z) : DECLINED;
  }

  /** Adds {@code in * k} to {@code out}, whose last {@code offset} digits are passed over. */
  public static long multiplyAndAdd(
      ThreadContext thread, @Ref int out, @Ref int in, int offset, int length, int k) {
    long inStart = range(thread, in, 0, length, 2);
    long outStart =
        offset < 0 ? 0 : range(thread, out, length(thread, out) - offset - length, length, 2);
    if (inStart == 0 || outStart == 0 || out == in) return DECLINED;
    Prices.spendOnProduct(thread, length, 1);
    return (int) addProduct(outStart + 4L * length, inStart + 4L * length, length, k & DIGIT);
  }

  /**
   * Adds a product to as many digits as the multiplicand has, and returns what is carried out of
   * them.
   */
  private static long addProduct(long sumEnd, long multiplicandEnd, int digits, long factor) {
    long carry = 0;
    int limbs = digits >> 1;
    for (int i = 1; i <= limbs; i++) {
      long limb = getLimb(multiplicandEnd - 8L * i);
      long before = getLimb(sumEnd - 8L * i);
      long low = limb * factor + before;
      long high = Math.unsignedMultiplyHigh(limb, factor) + carryOut(limb * factor, before, low);
      long sum = low + carry;
      putLimb(sumEnd - 8L * i, sum);
      carry = high + carryOut(low, carry, sum);
    }
    if ((digits & 1) == 0) return carry;
    long last = sumEnd - 4L * digits;
    long digit = UNSAFE.getInt(null, multiplicandEnd - 4L * digits) & DIGIT;
    long low = digit * (factor & DIGIT) + (UNSAFE.getInt(null, last) & DIGIT) + (carry & DIGIT);
    UNSAFE.putInt(null, last, (int) low);
    return digit * (factor >>> 32) + (low >>> 32) + (carry >>> 32);
  }

  private static long carryOut(long a, long b, long sum) {
    return (a & b | (a | b) & ~sum) >>> 63;
  }

  private static long getLimb(long pointer) {
    return inDigitOrder(UNSAFE.getLong(null, pointer));
  }

  private static void putLimb(long pointer, long limb) {
    UNSAFE.putLong(null, pointer, inDigitOrder(limb));
  }

  private static long inDigitOrder(long word) {
    return Raw.BIG_ENDIAN ? word : Long.rotateLeft(word, 32);
  }
}
