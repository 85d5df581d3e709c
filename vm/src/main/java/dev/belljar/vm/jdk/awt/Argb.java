package dev.belljar.vm.jdk.awt;

/** Colours with eight bits for each channel, packed into an {@code int} as {@code 0xAARRGGBB}. */
final class Argb {
  /** The value that stands for one. */
  static final int FULL = 0xff;

  private static final int HALF = 1 << 23;

  private Argb() {}

  static int of(int alpha, int red, int green, int blue) {
    return alpha << 24 | red << 16 | green << 8 | blue;
  }

  static int alpha(int colour) {
    return colour >>> 24;
  }

  static int red(int colour) {
    return colour >> 16 & FULL;
  }

  static int green(int colour) {
    return colour >> 8 & FULL;
  }

  static int blue(int colour) {
    return colour & FULL;
  }

  static int withAlpha(int alpha, int colour) {
    return alpha << 24 | (colour & 0xffffff);
  }

  static int gray(int level) {
    return of(FULL, level, level, level);
  }

  static int luminance(int colour) {
    return (77 * red(colour) + 150 * green(colour) + 29 * blue(colour) + 128) >> 8;
  }

  /** The product of two fractions of {@link #FULL}. */
  static int times(int a, int b) {
    return (a * 0x010101 * b + HALF) >>> 24;
  }

  /** Multiplies the three channels of a colour by a fraction, and drops its alpha. */
  static int scaled(int fraction, int colour) {
    return of(
        0,
        times(fraction, red(colour)),
        times(fraction, green(colour)),
        times(fraction, blue(colour)));
  }

  static int premultiplied(int colour) {
    return alpha(colour) == FULL ? colour : withAlpha(alpha(colour), scaled(alpha(colour), colour));
  }

  static int unpremultiplied(int colour) {
    int alpha = alpha(colour);
    if (alpha == 0 || alpha == FULL) return colour;
    int reciprocal = Integer.divideUnsigned((FULL << 24) + alpha / 2, alpha);
    return of(
        alpha,
        divided(red(colour), alpha, reciprocal),
        divided(green(colour), alpha, reciprocal),
        divided(blue(colour), alpha, reciprocal));
  }

  private static int divided(int channel, int alpha, int reciprocal) {
    return channel >= alpha ? FULL : (channel * reciprocal + HALF) >>> 24;
  }
}
