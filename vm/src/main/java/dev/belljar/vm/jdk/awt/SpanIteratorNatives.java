package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/**
 * Turns a path into the spans of pixels inside it, for polygons, wide strokes, paints and clips.
 */
@NativesOf("sun/java2d/pipe/ShapeSpanIterator")
final class SpanIteratorNatives {
  // The constants of PathIterator.
  private static final int WIND_EVEN_ODD = 0;
  private static final int SEG_MOVETO = 0;
  private static final int SEG_CLOSE = 4;

  private SpanIteratorNatives() {}

  @Native
  static void setNormalize(GuestThread thread, Handle self, boolean normalizes) {
    new Outline(thread, self).setNormalizes(normalizes);
  }

  @Native
  static void setRule(GuestThread thread, Handle self, int rule) {
    new Outline(thread, self).setEvenOdd(rule == WIND_EVEN_ODD);
  }

  @Native(name = "setOutputAreaXYXY")
  static void setOutputArea(
      GuestThread thread, Handle self, int left, int top, int right, int bottom) {
    new Outline(thread, self).setClip(new Box(left, top, right, bottom));
  }

  @Native
  static void intersectClipBox(
      GuestThread thread, Handle self, int left, int top, int right, int bottom) {
    Outline outline = new Outline(thread, self);
    outline.setClip(outline.clip().intersection(new Box(left, top, right, bottom)));
  }

  @Native
  static void moveTo(GuestThread thread, Handle self, float x, float y) {
    new Outline(thread, self).moveTo(x, y);
  }

  @Native
  static void lineTo(GuestThread thread, Handle self, float x, float y) {
    new Outline(thread, self).segmentTo(x, y);
  }

  @Native
  static void quadTo(GuestThread thread, Handle self, float x1, float y1, float x2, float y2) {
    new Outline(thread, self).segmentTo(x1, y1, x2, y2);
  }

  @Native
  static void curveTo(
      GuestThread thread, Handle self, float x1, float y1, float x2, float y2, float x3, float y3) {
    new Outline(thread, self).segmentTo(x1, y1, x2, y2, x3, y3);
  }

  @Native(name = {"closePath", "pathDone"})
  static void close(GuestThread thread, Handle self) {
    new Outline(thread, self).close();
  }

  /** The type of a line or a curve is also its number of points. */
  @Native
  static void addSegment(GuestThread thread, Handle self, int type, Handle coordinates) {
    if (type < SEG_MOVETO || type > SEG_CLOSE)
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "bad path segment type");
    Outline outline = new Outline(thread, self);
    if (type == SEG_CLOSE) {
      outline.close();
      return;
    }
    float[] points = new float[2 * Math.max(1, type)];
    for (int i = 0; i < points.length; i++)
      points[i] = Float.intBitsToFloat((int) coordinates.element(i));
    if (type == SEG_MOVETO) outline.moveTo(points[0], points[1]);
    else outline.segmentTo(points);
  }

  @Native
  static void appendPoly(
      GuestThread thread, Handle self, Handle xs, Handle ys, int count, int offsetX, int offsetY) {
    if (xs.isNull() || ys.isNull())
      throw thread.raise(Exceptions.NULL_POINTER, "polygon data arrays");
    if (xs.length() < count || ys.length() < count)
      throw thread.raise(
          "java/lang/ArrayIndexOutOfBoundsException", "polygon data arrays too short");
    Outline outline = new Outline(thread, self);
    outline.setEvenOdd(true);
    for (int i = 0; i < count; i++) {
      float x = xs.element(i) + offsetX;
      float y = ys.element(i) + offsetY;
      if (i == 0) outline.moveTo(x, y);
      else outline.segmentTo(x, y);
      thread.poll();
    }
    outline.close();
  }

  @Native
  static void getPathBox(GuestThread thread, Handle self, Handle box) {
    store(new Outline(thread, self).extent(), box);
  }

  @Native
  static boolean nextSpan(GuestThread thread, Handle self, Handle box) {
    Box span = new Sweep(thread, self).next();
    if (span != null) store(span, box);
    return span != null;
  }

  @Native
  static void skipDownTo(GuestThread thread, Handle self, int y) {
    new Sweep(thread, self).skipDownTo(y);
  }

  @Native
  static void dispose(Handle self) {
    self.put("outline", 0);
    self.put("sweep", 0);
  }

  private static void store(Box box, Handle array) {
    array.setElement(0, box.left());
    array.setElement(1, box.top());
    array.setElement(2, box.right());
    array.setElement(3, box.bottom());
  }
}
