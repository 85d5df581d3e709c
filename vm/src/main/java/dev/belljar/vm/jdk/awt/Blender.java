package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.runtime.Handle;

/** Composites colours into a surface, by a rule of Porter and Duff. */
final class Blender {
  // The rules, as AlphaComposite numbers them.
  private static final int SRC = 2;
  private static final int SRC_OVER = 3;
  private static final int DST_OVER = 4;
  private static final int SRC_IN = 5;
  private static final int DST_IN = 6;
  private static final int SRC_OUT = 7;
  private static final int DST_OUT = 8;
  private static final int DST = 9;
  private static final int SRC_ATOP = 10;
  private static final int DST_ATOP = 11;
  private static final int XOR = 12;

  private final Surface target;
  private final PixelFormat format;
  private final boolean isOver;
  private final int rule;
  private final int extraAlpha;
  private final boolean sourceIsPremultiplied;

  private final boolean isColour;

  private Blender(
      Surface target,
      LoopTable.Mode mode,
      Handle composite,
      boolean isColour,
      boolean sourceIsPremultiplied) {
    this.isColour = isColour;
    this.target = target;
    this.format = target.format;
    this.isOver = mode == LoopTable.Mode.OVER;
    this.rule = mode == LoopTable.Mode.SOURCE ? SRC : composite.getInt("rule");
    this.extraAlpha =
        isColour
            ? Argb.FULL
            : (int) (Float.intBitsToFloat(composite.getInt("extraAlpha")) * 255.0 + 0.5);
    this.sourceIsPremultiplied = sourceIsPremultiplied;
  }

  /**
   * For a premultiplied colour, which includes the extra alpha of the guest's {@code
   * AlphaComposite}.
   */
  static Blender ofColour(Surface target, LoopTable.Mode mode, Handle composite) {
    return new Blender(target, mode, composite, true, true);
  }

  static Blender ofImage(
      Surface target, LoopTable.Mode mode, Handle composite, boolean isPremultiplied) {
    return new Blender(target, mode, composite, false, isPremultiplied);
  }

  /** A gray surface blends the source's luminance. */
  static int adapt(int colour, PixelFormat format) {
    return format.isGray()
        ? Argb.withAlpha(Argb.alpha(colour), Argb.gray(Argb.luminance(colour)))
        : colour;
  }

  /**
   * @param coverage how much of the pixel the shape covers
   */
  void blend(int x, int y, int colour, int coverage) {
    if (coverage == 0) return;
    if (isOver) over(x, y, adapt(colour, format), Argb.times(coverage, extraAlpha));
    else byRule(x, y, adapt(colour, format), coverage);
  }

  private void over(int x, int y, int source, int strength) {
    int alpha = Argb.times(strength, Argb.alpha(source));
    if (alpha == Argb.FULL) store(x, y, source);
    // A colour whose coverage rounds to nothing still rounds the pixel below, as on HotSpot.
    else if (isColour ? Argb.alpha(source) != 0 : alpha != 0)
      mix(x, y, weighed(source, strength, alpha), target.colour(x, y), Argb.FULL - alpha);
  }

  private void byRule(int x, int y, int source, int coverage) {
    int below = target.colour(x, y);
    int sourceAlpha = Argb.times(extraAlpha, Argb.alpha(source));
    int sourceShare = Argb.times(coverage, sourceShare(Argb.alpha(below)));
    int targetShare = Argb.FULL - coverage + Argb.times(coverage, targetShare(sourceAlpha));
    int alpha = Argb.times(sourceShare, sourceAlpha);
    int strength = Argb.times(sourceShare, extraAlpha);
    if (targetShare != Argb.FULL || (sourceIsPremultiplied ? strength : alpha) != 0)
      mix(x, y, weighed(source, strength, alpha), below, targetShare);
  }

  /** What the source adds to the result, premultiplied. */
  private int weighed(int source, int strength, int alpha) {
    return Argb.withAlpha(alpha, Argb.scaled(sourceIsPremultiplied ? strength : alpha, source));
  }

  private void mix(int x, int y, int added, int below, int targetShare) {
    int keptAlpha = Argb.times(targetShare, Argb.alpha(below));
    int kept = Argb.scaled(format.isPremultiplied() ? targetShare : keptAlpha, below);
    int sum =
        Argb.of(
            sum(Argb.alpha(added), keptAlpha),
            sum(Argb.red(added), Argb.red(kept)),
            sum(Argb.green(added), Argb.green(kept)),
            sum(Argb.blue(added), Argb.blue(kept)));
    store(x, y, format.isPremultiplied() ? sum : Argb.unpremultiplied(sum));
  }

  private static int sum(int a, int b) {
    return Math.min(a + b, Argb.FULL);
  }

  private void store(int x, int y, int colour) {
    target.setPixel(x, y, format.encode(format.hasAlpha() ? colour : Argb.withAlpha(0, colour)));
  }

  private int sourceShare(int targetAlpha) {
    return switch (rule) {
      case SRC, SRC_OVER -> Argb.FULL;
      case SRC_IN, SRC_ATOP -> targetAlpha;
      case DST_OVER, SRC_OUT, DST_ATOP, XOR -> Argb.FULL - targetAlpha;
      default -> 0;
    };
  }

  private int targetShare(int sourceAlpha) {
    return switch (rule) {
      case DST, DST_OVER -> Argb.FULL;
      case DST_IN, DST_ATOP -> sourceAlpha;
      case SRC_OVER, DST_OUT, SRC_ATOP, XOR -> Argb.FULL - sourceAlpha;
      default -> 0;
    };
  }
}
