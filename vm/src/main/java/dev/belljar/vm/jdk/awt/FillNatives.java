package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Paints the current colour through a mask, or in the shape of a parallelogram or of its outline.
 */
@NativesOf({
  "sun/java2d/loops/MaskFill",
  "sun/java2d/loops/FillParallelogram",
  "sun/java2d/loops/DrawParallelogram",
  "sun/java2d/pipe/SpanClipRenderer"
})
final class FillNatives {
  /** Just short of 256, so that a full pixel still fits a byte. */
  private static final double COVERAGE_SCALE = 255.9999;

  /** A pen up to this wide draws lines of single pixels. */
  private static final double THIN = 1.0001;

  private static final String REGION = "sun/java2d/pipe/Region";

  private FillNatives() {}

  /** A guest's colour, ready to be blended into a surface. */
  private record Paint(
      Surface target, Blender blender, int premultiplied, int solidPixel, boolean isSolid) {
    static Paint of(
        GuestThread thread, Handle loop, Handle graphics, Handle data, Handle composite) {
      Surface target = new Surface(thread, data);
      LoopTable.Mode mode = LoopTable.Mode.of(loop);
      int colour = graphics.getInt("eargb");
      return new Paint(
          target,
          Blender.ofColour(target, mode, composite),
          Argb.premultiplied(Blender.adapt(colour, target.format)),
          Argb.alpha(colour) == 0 ? 0 : target.format.pixelFor(colour),
          mode == LoopTable.Mode.SOURCE);
    }

    void apply(int x, int y, int coverage) {
      if (isSolid && coverage == Argb.FULL) target.setPixel(x, y, solidPixel);
      else blender.blend(x, y, premultiplied, coverage);
    }
  }

  @Native(name = "MaskFill")
  static void maskFill(
      GuestThread thread,
      Handle loop,
      Handle graphics,
      Handle data,
      Handle composite,
      int x,
      int y,
      int width,
      int height,
      Handle coverage,
      int offset,
      int stride) {
    Paint paint = Paint.of(thread, loop, graphics, data, composite);
    Mask mask = new Mask(thread, coverage, offset, stride, Box.sized(x, y, width, height));
    mask.tile()
        .intersection(paint.target.bounds)
        .forEachRun(
            thread,
            (row, from, to) -> {
              for (int i = from; i < to; i++) paint.apply(i, row, mask.coverage(i, row));
            });
  }

  @Native(name = "FillAAPgram")
  static void fillSmooth(
      GuestThread thread,
      Handle loop,
      Handle graphics,
      Handle data,
      Handle composite,
      double x,
      double y,
      double dx1,
      double dy1,
      double dx2,
      double dy2) {
    Paint paint = Paint.of(thread, loop, graphics, data, composite);
    paintSmooth(
        thread, graphics, paint, List.of(new Parallelogram(x, y, dx1, dy1, dx2, dy2).upright()));
  }

  @Native(name = "DrawAAPgram")
  static void drawSmooth(
      GuestThread thread,
      Handle loop,
      Handle graphics,
      Handle data,
      Handle composite,
      double x,
      double y,
      double dx1,
      double dy1,
      double dx2,
      double dy2,
      double width1,
      double width2) {
    Paint paint = Paint.of(thread, loop, graphics, data, composite);
    paintSmooth(
        thread,
        graphics,
        paint,
        new Parallelogram(x, y, dx1, dy1, dx2, dy2).outline(width1, width2));
  }

  @Native(name = "FillParallelogram")
  static void fillSharp(
      GuestThread thread,
      Handle loop,
      Handle graphics,
      Handle data,
      double x,
      double y,
      double dx1,
      double dy1,
      double dx2,
      double dy2) {
    paintSharp(
        thread, graphics, data, List.of(new Parallelogram(x, y, dx1, dy1, dx2, dy2).upright()));
  }

  @Native(name = "DrawParallelogram")
  static void drawSharp(
      GuestThread thread,
      Handle loop,
      Handle graphics,
      Handle data,
      double x,
      double y,
      double dx1,
      double dy1,
      double dx2,
      double dy2,
      double width1,
      double width2) {
    Parallelogram shape = new Parallelogram(x, y, dx1, dy1, dx2, dy2);
    List<Parallelogram> borders = shape.outline(width1, width2);
    if (borders.size() > 1
        && Math.max(Math.hypot(dx1, dy1) * width1, Math.hypot(dx2, dy2) * width2) <= THIN) {
      Pen.drawThin(thread, graphics, data, borders.getFirst().centres(), shape.upright());
    } else {
      paintSharp(thread, graphics, data, borders);
    }
  }

  private static List<Parallelogram.Edge> edgesOf(List<Parallelogram> borders) {
    List<Parallelogram.Edge> edges = new ArrayList<>();
    for (Parallelogram border : borders) edges.addAll(border.edges());
    return edges;
  }

  private static Box visiblePart(Handle graphics, Surface target, Parallelogram shape) {
    return shape
        .bounds()
        .intersection(target.bounds)
        .intersection(Box.around(graphics.getObject("clipRegion")));
  }

  /** Gives each pixel as much paint as the shape covers of its area. */
  private static void paintSmooth(
      GuestThread thread, Handle graphics, Paint paint, List<Parallelogram> borders) {
    Box box = visiblePart(graphics, paint.target, borders.getFirst());
    List<Parallelogram.Edge> edges = edgesOf(borders);
    Parallelogram.Edge[] pieces = new Parallelogram.Edge[edges.size()];
    for (int y = box.top(); y < box.bottom() && !box.isEmpty(); y++) {
      double left = Double.POSITIVE_INFINITY;
      double right = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < pieces.length; i++) {
        pieces[i] = edges.get(i).inRow(y);
        if (pieces[i].height() == 0) continue;
        left = Math.min(left, pieces[i].left());
        right = Math.max(right, pieces[i].right());
      }
      box.row(y, (long) Math.floor(left), (long) Math.ceil(right))
          .forEachRun(thread, (row, from, to) -> paintSmoothRun(paint, pieces, row, from, to));
      thread.poll();
    }
  }

  private static void paintSmoothRun(
      Paint paint, Parallelogram.Edge[] pieces, int y, int from, int to) {
    for (int x = from; x < to; ) {
      double area = 0;
      double nextChange = to;
      for (int i = 0; i < pieces.length; i++) {
        Parallelogram.Edge piece = pieces[i];
        if (piece.height() == 0) continue;
        // The shape starts at the outer left sides and at the right sides of the hole.
        area += i < 2 || i >= 6 ? piece.areaToTheRight(x) : -piece.areaToTheRight(x);
        if (piece.right() > x) nextChange = Math.min(nextChange, piece.left());
      }
      int coverage = Math.clamp((long) (area * COVERAGE_SCALE), 0, Argb.FULL);
      int end = Math.max(x + 1, (int) nextChange);
      if (coverage == 0) x = end;
      for (; x < end; x++) paint.apply(x, y, coverage);
    }
  }

  /** Paints the pixels whose centres the shape covers. */
  private static void paintSharp(
      GuestThread thread, Handle graphics, Handle data, List<Parallelogram> borders) {
    Surface target = new Surface(thread, data);
    int pixel = graphics.getInt("pixel");
    Box.RunAction fill = (row, from, to) -> target.fill(row, from, to, pixel);
    Box box = visiblePart(graphics, target, borders.getFirst());
    List<Parallelogram.Edge> edges = edgesOf(borders);
    long[] crossings = new long[edges.size()];
    for (int y = box.top(); y < box.bottom() && !box.isEmpty(); y++) {
      // All edges step from the last row in which one began or ended.
      long bandTop = box.top();
      for (Parallelogram.Edge edge : edges) {
        if (edge.firstRow() <= y) bandTop = Math.max(bandTop, edge.firstRow());
        if (edge.endRow() <= y) bandTop = Math.max(bandTop, edge.endRow());
      }
      int count = 0;
      for (Parallelogram.Edge edge : edges)
        if (edge.firstRow() <= y && y < edge.endRow())
          crossings[count++] = edge.crossing(bandTop, y);
      Arrays.sort(crossings, 0, count);
      for (int i = 0; i + 1 < count; i += 2)
        box.row(y, crossings[i], crossings[i + 1]).forEachRun(thread, fill);
      thread.poll();
    }
  }

  /** Makes a mask that covers just the pixels of a tile that are in a clip. */
  @Native
  static void fillTile(
      GuestThread thread,
      @Ref int self,
      Handle clip,
      Handle coverage,
      int offset,
      int stride,
      Handle tile) {
    Mask mask = maskOf(thread, coverage, offset, stride, tile);
    mask.tile().forEachRun(thread, (y, from, to) -> mask.fill(y, from, to, Argb.FULL));
    eraseOutside(thread, clip, mask);
  }

  @Native
  static void eraseTile(
      GuestThread thread,
      @Ref int self,
      Handle clip,
      Handle coverage,
      int offset,
      int stride,
      Handle tile) {
    eraseOutside(thread, clip, maskOf(thread, coverage, offset, stride, tile));
  }

  private static Mask maskOf(
      GuestThread thread, Handle coverage, int offset, int stride, Handle tile) {
    return new Mask(
        thread,
        thread.handle(coverage.nonNull()),
        offset,
        stride,
        Box.of(tile.element(0), tile.element(1), tile.element(2), tile.element(3)));
  }

  private static void eraseOutside(GuestThread thread, Handle clipIterator, Mask mask) {
    Box tile = mask.tile();
    Handle outside =
        thread
            .handle(
                (int)
                    Calls.jdkStatic(
                        thread,
                        REGION,
                        "getInstanceXYXY",
                        "(IIII)L" + REGION + ";",
                        tile.left(),
                        tile.top(),
                        tile.right(),
                        tile.bottom()))
            .callObject(
                "getDifference",
                "(L" + REGION + ";)L" + REGION + ";",
                clipIterator.getObject("region"));
    tile.forEachRunIn(thread, outside, (y, from, to) -> mask.fill(y, from, to, 0));
  }
}
