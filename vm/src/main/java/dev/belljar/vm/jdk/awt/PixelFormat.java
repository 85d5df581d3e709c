package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.memory.CorruptGuestError;
import java.util.List;

/** How the bytes of a pixel, read as a little-endian number, stand for a colour. */
enum PixelFormat {
  INT_RGB("IntRgb"),
  INT_ARGB("IntArgb"),
  INT_ARGB_PRE("IntArgbPre"),
  INT_BGR("IntBgr"),
  BYTE_BGR("ThreeByteBgr"),
  BYTE_ABGR("FourByteAbgr"),
  BYTE_ABGR_PRE("FourByteAbgrPre"),
  SHORT_565("Ushort565Rgb"),
  SHORT_555("Ushort555Rgb"),
  BYTE_GRAY("ByteGray"),
  SHORT_GRAY("UshortGray"),
  /** An index into a palette. The JDK's own loops find the index for a colour. */
  INDEXED("ByteIndexed"),
  /** Whole bytes in another layout. Only a pixel that the JDK has encoded can be stored. */
  OTHER("");

  /** The formats that can hold a blended colour. */
  static final List<PixelFormat> DIRECT = List.of(values()).subList(0, INDEXED.ordinal());

  /** The name of the constant in the JDK's {@code SurfaceType}. */
  final String surfaceType;

  PixelFormat(String surfaceType) {
    this.surfaceType = surfaceType;
  }

  boolean isPremultiplied() {
    return this == INT_ARGB_PRE || this == BYTE_ABGR_PRE;
  }

  boolean hasAlpha() {
    return this == INT_ARGB || this == BYTE_ABGR || isPremultiplied();
  }

  boolean isGray() {
    return this == BYTE_GRAY || this == SHORT_GRAY;
  }

  /** The colour is premultiplied if the format is. */
  int decode(int pixel) {
    return switch (this) {
      case INT_ARGB, INT_ARGB_PRE -> pixel;
      case INT_RGB, BYTE_BGR -> Argb.withAlpha(Argb.FULL, pixel);
      case INT_BGR -> Argb.withAlpha(Argb.FULL, Integer.reverseBytes(pixel) >>> 8);
      case BYTE_ABGR, BYTE_ABGR_PRE -> Integer.rotateRight(pixel, 8);
      case SHORT_565 ->
          Argb.of(Argb.FULL, widen(pixel >> 11, 5), widen(pixel >> 5, 6), widen(pixel, 5));
      case SHORT_555 ->
          Argb.of(Argb.FULL, widen(pixel >> 10, 5), widen(pixel >> 5, 5), widen(pixel, 5));
      case BYTE_GRAY -> Argb.gray(pixel);
      case SHORT_GRAY -> Argb.gray(pixel >> 8);
      case INDEXED, OTHER -> throw notDirect();
    };
  }

  /** The reverse of {@link #decode}. */
  int encode(int colour) {
    return switch (this) {
      case INT_ARGB, INT_ARGB_PRE, INT_RGB, BYTE_BGR -> colour;
      case INT_BGR -> Integer.reverseBytes(colour) >>> 8;
      case BYTE_ABGR, BYTE_ABGR_PRE -> Integer.rotateLeft(colour, 8);
      case SHORT_565 ->
          (Argb.red(colour) >> 3) << 11 | (Argb.green(colour) >> 2) << 5 | Argb.blue(colour) >> 3;
      case SHORT_555 ->
          (Argb.red(colour) >> 3) << 10 | (Argb.green(colour) >> 3) << 5 | Argb.blue(colour) >> 3;
      case BYTE_GRAY -> Argb.luminance(colour);
      case SHORT_GRAY ->
          (19672 * Argb.red(colour) + 38621 * Argb.green(colour) + 7500 * Argb.blue(colour)) >> 8;
      case INDEXED, OTHER -> throw notDirect();
    };
  }

  /** The pixel for a colour that is not premultiplied. */
  int pixelFor(int colour) {
    return encode(isPremultiplied() ? Argb.premultiplied(colour) : colour);
  }

  /** Stretches the low bits of a number over eight. */
  private static int widen(int field, int bits) {
    int value = field & ((1 << bits) - 1);
    return value << (8 - bits) | value >> (2 * bits - 8);
  }

  private CorruptGuestError notDirect() {
    return new CorruptGuestError("a drawing loop was given a surface of the format " + this);
  }
}
