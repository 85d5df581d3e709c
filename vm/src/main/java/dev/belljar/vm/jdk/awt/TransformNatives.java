package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/**
 * Draws an image through any affine transform, by finding each pixel of the target in the source.
 */
@NativesOf("sun/java2d/loops/TransformHelper")
final class TransformNatives {
  private TransformNatives() {}

  /**
   * @param inverse maps the target, moved by the two offsets, to the source's rectangle
   * @param edges null, or takes the top, the bottom and the two ends of each row of what was drawn
   */
  @Native(name = "Transform")
  static void transform(
      GuestThread thread,
      @Ref int helper,
      Handle loop,
      Handle from,
      Handle to,
      Handle composite,
      Handle clip,
      Handle inverse,
      int interpolationType,
      int sourceLeft,
      int sourceTop,
      int sourceRight,
      int sourceBottom,
      int left,
      int top,
      int right,
      int bottom,
      Handle edges,
      int offsetX,
      int offsetY) {
    Surface source = new Surface(thread, from);
    Surface target = new Surface(thread, to);
    Box readable =
        new Box(sourceLeft, sourceTop, sourceRight, sourceBottom).intersection(source.bounds);
    Box box = new Box(left, top, right, bottom).intersection(target.bounds);
    if (!clip.isNull()) box = box.intersection(Box.around(clip));
    if (readable.isEmpty() || box.isEmpty()) return;
    if (!edges.isNull()) {
      edges.setElement(0, box.top());
      edges.setElement(1, box.bottom());
    }
    Coordinate across =
        Coordinate.of(inverse, "m0", box, offsetX, offsetY, (double) sourceLeft - readable.left());
    Coordinate down =
        Coordinate.of(inverse, "m1", box, offsetX, offsetY, (double) sourceTop - readable.top());
    Interpolation interpolation = Interpolation.of(interpolationType);
    Blender blender = Blender.ofImage(target, LoopTable.Mode.of(loop), composite, true);
    int firstRow = box.top();
    box.forEachRunIn(
        thread,
        clip,
        (y, start, end) -> {
          for (int x = start; x < end; x++) {
            long sourceX = across.at(x, y);
            long sourceY = down.at(x, y);
            if (!readable.contains(
                readable.left() + (sourceX >> Interpolation.POINT),
                readable.top() + (sourceY >> Interpolation.POINT))) continue;
            blender.blend(
                x, y, interpolation.sample(source, readable, sourceX, sourceY), Argb.FULL);
            if (!edges.isNull()) include(edges, 2 + 2 * (y - firstRow), x);
          }
        });
  }

  private static void include(Handle edges, int index, int x) {
    if (edges.element(index + 1) == 0) edges.setElement(index, x);
    edges.setElement(index + 1, x + 1L);
  }

  /**
   * One coordinate in the source, as a linear function of the pixels of a box of the target.
   *
   * @param fitsFixedPoint whether it stays so small in the box that sums in fixed point cannot
   *     overflow
   */
  private record Coordinate(
      Box box, double atCorner, double perColumn, double perRow, boolean fitsFixedPoint) {
    private static final double ONE = 1L << Interpolation.POINT;

    /**
     * @param row the start of the names of one row's fields in a guest's {@code AffineTransform}
     */
    static Coordinate of(
        Handle transform, String row, Box box, int offsetX, int offsetY, double shift) {
      double perColumn = Double.longBitsToDouble(transform.getLong(row + "0"));
      double perRow = Double.longBitsToDouble(transform.getLong(row + "1"));
      double constant = Double.longBitsToDouble(transform.getLong(row + "2"));
      double atCorner =
          (offsetX + 0.5 + box.left()) * perColumn
              + (offsetY + 0.5 + box.top()) * perRow
              + constant
              + shift;
      double largest =
          Math.abs(atCorner)
              + Math.abs(perColumn) * (box.right() - box.left())
              + Math.abs(perRow) * (box.bottom() - box.top());
      return new Coordinate(box, atCorner * ONE, perColumn * ONE, perRow * ONE, largest < 1 << 30);
    }

    long at(int x, int y) {
      int columns = x - box.left();
      int rows = y - box.top();
      return fitsFixedPoint
          ? (long) atCorner + columns * (long) perColumn + rows * (long) perRow
          : (long) (atCorner + columns * perColumn + rows * perRow);
    }
  }
}
