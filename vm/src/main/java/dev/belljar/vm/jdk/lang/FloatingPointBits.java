package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;

/** Converts between floating-point values and their bits. */
@NativesOf({"java/lang/Float", "java/lang/Double"})
public final class FloatingPointBits {
  private FloatingPointBits() {}

  @Native(leaf = true, pure = true)
  public static int floatToRawIntBits(float value) {
    return Float.floatToRawIntBits(value);
  }

  @Native(leaf = true, pure = true)
  public static float intBitsToFloat(int bits) {
    return Float.intBitsToFloat(bits);
  }

  @Native(leaf = true, pure = true)
  public static long doubleToRawLongBits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  @Native(leaf = true, pure = true)
  public static double longBitsToDouble(long bits) {
    return Double.longBitsToDouble(bits);
  }
}
