package dev.belljar.vm.jdk.awt;

/**
 * The ways to read an image between the centres of its pixels. Positions have 32 bits after the
 * point.
 */
enum Interpolation {
  NEAREST,
  BILINEAR,
  BICUBIC;

  static final int POINT = 32;

  private static final long HALF = 1L << (POINT - 1);

  /** Weights, and the distances that they are looked up by, count in this many parts of one. */
  private static final int ONE = 256;

  private static final int[] CUBIC_WEIGHTS = cubicWeights();

  /** By the constants of {@code AffineTransformOp}. */
  static Interpolation of(int type) {
    return type == 2 ? BILINEAR : type == 3 ? BICUBIC : NEAREST;
  }

  /** The premultiplied colour at a position from the corner of a box. Its edges repeat outwards. */
  int sample(Surface source, Box box, long x, long y) {
    if (this == NEAREST)
      return source.premultipliedColour(
          box.left() + (int) (x >> POINT), box.top() + (int) (y >> POINT));
    int column = box.left() + (int) ((x - HALF) >> POINT);
    int row = box.top() + (int) ((y - HALF) >> POINT);
    int pastColumn = (int) (x - HALF) >>> 24;
    int pastRow = (int) (y - HALF) >>> 24;
    int reach = this == BILINEAR ? 1 : 2;
    int alpha = ONE * ONE / 2;
    int red = alpha;
    int green = alpha;
    int blue = alpha;
    for (int j = 1 - reach; j <= reach; j++) {
      int sourceY = Math.clamp((long) row + j, box.top(), box.bottom() - 1);
      int rowWeight = weight(j * ONE - pastRow);
      for (int i = 1 - reach; i <= reach; i++) {
        int colour =
            source.premultipliedColour(
                Math.clamp((long) column + i, box.left(), box.right() - 1), sourceY);
        int weight = rowWeight * weight(i * ONE - pastColumn);
        alpha += weight * Argb.alpha(colour);
        red += weight * Argb.red(colour);
        green += weight * Argb.green(colour);
        blue += weight * Argb.blue(colour);
      }
    }
    alpha = Math.clamp(alpha >> 16, 0, Argb.FULL);
    return Argb.of(
        alpha,
        Math.clamp(red >> 16, 0, alpha),
        Math.clamp(green >> 16, 0, alpha),
        Math.clamp(blue >> 16, 0, alpha));
  }

  private int weight(int distance) {
    return this == BILINEAR ? ONE - Math.abs(distance) : CUBIC_WEIGHTS[Math.abs(distance)];
  }

  /** The Catmull-Rom kernel. The farthest of each four weights makes their sum exactly one. */
  private static int[] cubicWeights() {
    int[] weights = new int[2 * ONE + 1];
    int rounded = ONE + ONE / 2;
    for (int i = 0; i < rounded; i++) {
      double x = (double) i / ONE;
      weights[i] =
          (int) (ONE * (i < ONE ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2));
    }
    weights[rounded] = (ONE - 2 * weights[ONE / 2]) / 2;
    for (int i = rounded + 1; i < weights.length; i++)
      weights[i] = ONE - weights[2 * ONE - i] - weights[i - ONE] - weights[3 * ONE - i];
    return weights;
  }
}
