package dev.belljar.vm.jdk.awt;

import java.util.List;

/** A corner and two sides. The JDK draws wide lines and transformed rectangles as these. */
record Parallelogram(double x, double y, double dx1, double dy1, double dx2, double dy2) {
  /** A side that is not horizontal, from its upper end down. */
  record Edge(double x, double top, double bottom, double slope) {
    private static final double FIXED_ONE = 1L << 32;

    /** The first row whose centre lies below its upper end. */
    long firstRow() {
      return (long) Math.floor(top + 0.5);
    }

    long endRow() {
      return (long) Math.floor(bottom + 0.5);
    }

    /**
     * The first pixel of a row whose centre lies to its right, stepping in fixed point from an
     * earlier row.
     */
    long crossing(long fromRow, int row) {
      double start = x + slope * (fromRow + 0.5 - top);
      double exact = x + slope * (row + 0.5 - top);
      if (Math.abs(start) + Math.abs(exact) > Integer.MAX_VALUE)
        return (long) Math.ceil(exact - 0.5);
      return ((long) (start * FIXED_ONE)
              + (1L << 31)
              - 1
              + (row - fromRow) * (long) (slope * FIXED_ONE))
          >> 32;
    }

    /** The piece that lies in a row, which is empty if there is none. */
    Edge inRow(int row) {
      double from = Math.max(top, row);
      return new Edge(
          x + slope * (from - top), from, Math.max(from, Math.min(bottom, row + 1.0)), slope);
    }

    double height() {
      return bottom - top;
    }

    double left() {
      return x + Math.min(0, slope * height());
    }

    double right() {
      return x + Math.max(0, slope * height());
    }

    /** For a piece in one row: the area of a pixel that lies to its right. */
    double areaToTheRight(int column) {
      double near = column - right();
      if (near >= 0) return height();
      double far = column + 1 - left();
      if (far <= 0) return 0;
      double width = right() - left();
      if (width < 1e-9) return height() * Math.min(far, 1);
      return height() * (integral(far) - integral(near + 1)) / width;
    }

    /**
     * The integral, up to a distance from the pixel's right side, of the width that is covered
     * there.
     */
    private static double integral(double distance) {
      return distance <= 0 ? 0 : distance < 1 ? distance * distance / 2 : distance - 0.5;
    }
  }

  /**
   * The outer border of its outline, and the hole if there is one. Both are upright.
   *
   * @param width1 the pen's width along the first side, as a fraction of that side
   */
  List<Parallelogram> outline(double width1, double width2) {
    double penX1 = dx1 * width1;
    double penY1 = dy1 * width1;
    double penX2 = dx2 * width2;
    double penY2 = dy2 * width2;
    Parallelogram outer =
        new Parallelogram(
            x - (penX1 + penX2) / 2,
            y - (penY1 + penY2) / 2,
            dx1 + penX1,
            dy1 + penY1,
            dx2 + penX2,
            dy2 + penY2);
    Parallelogram hole =
        new Parallelogram(
            outer.x + penX1 + penX2,
            outer.y + penY1 + penY2,
            dx1 - penX1,
            dy1 - penY1,
            dx2 - penX2,
            dy2 - penY2);
    return width1 < 1 && width2 < 1
        ? List.of(outer.upright(), hole.upright())
        : List.of(outer.upright());
  }

  /** The same shape with its top as the corner, and its left side first. */
  Parallelogram upright() {
    if (dy1 < 0) return new Parallelogram(x + dx1, y + dy1, -dx1, -dy1, dx2, dy2).upright();
    if (dy2 < 0) return new Parallelogram(x + dx2, y + dy2, dx1, dy1, -dx2, -dy2).upright();
    return dx1 * dy2 > dx2 * dy1 ? new Parallelogram(x, y, dx2, dy2, dx1, dy1) : this;
  }

  /** An upright parallelogram's upper and lower left sides, and then those on the right. */
  List<Edge> edges() {
    double slope1 = dy1 == 0 ? 0 : dx1 / dy1;
    double slope2 = dy2 == 0 ? 0 : dx2 / dy2;
    double bottom = y + dy1 + dy2;
    return List.of(
        new Edge(x, y, y + dy1, slope1),
        new Edge(x + dx1, y + dy1, bottom, slope2),
        new Edge(x, y, y + dy2, slope2),
        new Edge(x + dx2, y + dy2, bottom, slope1));
  }

  /** The pixels that an upright parallelogram touches. */
  Box bounds() {
    return Box.of(
        (long) Math.floor(left()),
        (long) Math.floor(y),
        (long) Math.ceil(right()),
        (long) Math.ceil(y + dy1 + dy2));
  }

  /** The pixels whose centres are within an upright parallelogram's bounds. */
  Box centres() {
    return Box.of(
        Math.round(left()), Math.round(y), Math.round(right()), Math.round(y + dy1 + dy2));
  }

  private double left() {
    return x + Math.min(dx1, 0) + Math.min(dx2, 0);
  }

  private double right() {
    return x + Math.max(dx1, 0) + Math.max(dx2, 0);
  }
}
