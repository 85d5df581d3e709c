package dev.belljar.vm.jdk.intrinsics;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;

/**
 * The host's own {@code Math}, which is mostly single instructions and gives HotSpot's last digit.
 */
@NativesOf("java/lang/Math")
public final class MathIntrinsics {
  private MathIntrinsics() {}

  @Native(leaf = true, pure = true)
  public static double sqrt(double x) {
    return Math.sqrt(x);
  }

  @Native(leaf = true, pure = true)
  public static double cbrt(double x) {
    return Math.cbrt(x);
  }

  @Native(leaf = true, pure = true)
  public static double sin(double x) {
    return Math.sin(x);
  }

  @Native(leaf = true, pure = true)
  public static double cos(double x) {
    return Math.cos(x);
  }

  @Native(leaf = true, pure = true)
  public static double tan(double x) {
    return Math.tan(x);
  }

  @Native(leaf = true, pure = true)
  public static double tanh(double x) {
    return Math.tanh(x);
  }

  @Native(leaf = true, pure = true)
  public static double atan2(double y, double x) {
    return Math.atan2(y, x);
  }

  @Native(leaf = true, pure = true)
  public static double exp(double x) {
    return Math.exp(x);
  }

  @Native(leaf = true, pure = true)
  public static double log(double x) {
    return Math.log(x);
  }

  @Native(leaf = true, pure = true)
  public static double log10(double x) {
    return Math.log10(x);
  }

  @Native(leaf = true, pure = true)
  public static double pow(double x, double y) {
    return Math.pow(x, y);
  }

  @Native(leaf = true, pure = true)
  public static double floor(double x) {
    return Math.floor(x);
  }

  @Native(leaf = true, pure = true)
  public static double ceil(double x) {
    return Math.ceil(x);
  }

  @Native(leaf = true, pure = true)
  public static double rint(double x) {
    return Math.rint(x);
  }

  @Native(leaf = true, pure = true)
  public static long round(double x) {
    return Math.round(x);
  }

  @Native(leaf = true, pure = true)
  public static double fma(double a, double b, double c) {
    return Math.fma(a, b, c);
  }

  @Native(leaf = true, pure = true)
  public static float fma(float a, float b, float c) {
    return Math.fma(a, b, c);
  }

  @Native(leaf = true, pure = true)
  public static int abs(int x) {
    return Math.abs(x);
  }

  @Native(leaf = true, pure = true)
  public static long abs(long x) {
    return Math.abs(x);
  }

  @Native(leaf = true, pure = true)
  public static float abs(float x) {
    return Math.abs(x);
  }

  @Native(leaf = true, pure = true)
  public static double abs(double x) {
    return Math.abs(x);
  }

  @Native(leaf = true, pure = true)
  public static int min(int a, int b) {
    return Math.min(a, b);
  }

  @Native(leaf = true, pure = true)
  public static int max(int a, int b) {
    return Math.max(a, b);
  }

  @Native(leaf = true, pure = true)
  public static long min(long a, long b) {
    return Math.min(a, b);
  }

  @Native(leaf = true, pure = true)
  public static long max(long a, long b) {
    return Math.max(a, b);
  }

  @Native(leaf = true, pure = true)
  public static float min(float a, float b) {
    return Math.min(a, b);
  }

  @Native(leaf = true, pure = true)
  public static float max(float a, float b) {
    return Math.max(a, b);
  }

  @Native(leaf = true, pure = true)
  public static double min(double a, double b) {
    return Math.min(a, b);
  }

  @Native(leaf = true, pure = true)
  public static double max(double a, double b) {
    return Math.max(a, b);
  }

  @Native(leaf = true, pure = true)
  public static long multiplyHigh(long a, long b) {
    return Math.multiplyHigh(a, b);
  }

  @Native(leaf = true, pure = true)
  public static long unsignedMultiplyHigh(long a, long b) {
    return Math.unsignedMultiplyHigh(a, b);
  }
}
