package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sets single pixels for the JDK's Java loops, which draw thin lines, rectangles and paths. Left to
 * themselves those would convert the colour otherwise than the C loops do, and overflow on a line
 * that starts far outside the image.
 */
@NativesOf({Pen.RENDERER, "sun/java2d/loops/DrawLine"})
final class Pen {
  static final String RENDERER = "sun/java2d/loops/GeneralRenderer";
  private static final String SOLID_WRITER = "sun/java2d/loops/SolidPixelWriter";

  /** The JDK's writers for XOR mode, by the constants of {@code DataBuffer}. */
  private static final List<String> XOR_WRITERS =
      List.of("Byte", "Short", "Short", "Int", "Float", "Double");

  private final GuestThread thread;
  private final Handle writer;

  /** Null if only the guest's writer knows how to store a pixel. */
  private final @Nullable Surface target;

  private final int pixel;
  private final boolean xors;

  /** The JDK's loop for filling a path would draw through a clip that is empty. */
  private final Box clip;

  private Pen(GuestThread thread, Handle data, Handle writer) {
    this.thread = thread;
    this.writer = writer;
    this.target = Surface.isKnown(thread, data) ? new Surface(thread, data) : null;
    this.pixel = writer.getInt("pixel");
    this.xors = writer.getBoolean("xors");
    Box allowed = Box.around(writer.getObject("clip"));
    this.clip = target == null ? allowed : allowed.intersection(target.bounds);
    if (target == null)
      writer.put(
          "dstRast", data.callObject("getRaster", "(IIII)Ljava/awt/image/Raster;", 0, 0, 0, 0));
  }

  private void fill(Box box) {
    box.intersection(clip).forEachRun(thread, this::paint);
  }

  private void paint(int y, int from, int to) {
    if (target != null && !xors) target.fill(y, from, to, pixel);
    else for (int x = from; x < to; x++) dot(x, y);
  }

  private void dot(int x, int y) {
    if (target == null) writer.call("writePixel", "(II)V", x, y);
    else target.setPixel(x, y, xors ? target.pixel(x, y) ^ pixel : pixel);
  }

  /** Bresenham's line, from the first step that is not before a box that lies in the clip. */
  private void line(Box box, int x1, int y1, int x2, int y2, boolean withEnd) {
    boolean isFlat = Math.abs((long) x2 - x1) >= Math.abs((long) y2 - y1);
    long major = isFlat ? x1 : y1;
    long minor = isFlat ? y1 : x1;
    long run = (isFlat ? x2 : y2) - major;
    long rise = (isFlat ? y2 : x2) - minor;
    long length = Math.max(1, Math.abs(run));
    long low = isFlat ? box.left() : box.top();
    long high = (isFlat ? box.right() : box.bottom()) - 1L;
    long first = Math.max(0, run < 0 ? major - high : low - major);
    long last = Math.min(Math.abs(run) - (withEnd ? 0 : 1), run < 0 ? major - low : high - major);
    if (first > last) return;
    // The product fits 64 bits only without a sign.
    long climbed = Long.divideUnsigned(first * Math.abs(rise), length);
    long remainder = Long.remainderUnsigned(first * Math.abs(rise), length);
    for (long step = first; step <= last; step++) {
      long along = major + step * Long.signum(run);
      long beside = minor + (climbed + (2 * remainder >= length ? 1 : 0)) * Long.signum(rise);
      long x = isFlat ? along : beside;
      long y = isFlat ? beside : along;
      if (box.contains(x, y)) dot((int) x, (int) y);
      remainder += Math.abs(rise);
      if (remainder >= length) {
        remainder -= length;
        climbed++;
      }
      thread.poll();
    }
  }

  @Native
  static void doSetRect(
      GuestThread thread, Handle data, Handle writer, int left, int top, int right, int bottom) {
    new Pen(thread, data, writer).fill(new Box(left, top, right, bottom));
  }

  /** The JDK passes a scratch array from one call to the next. */
  @Native
  static Handle doDrawLine(
      GuestThread thread,
      Handle data,
      Handle writer,
      Handle scratch,
      Handle clip,
      int x1,
      int y1,
      int x2,
      int y2) {
    Pen pen = new Pen(thread, data, writer);
    pen.line(pen.clip, x1, y1, x2, y2, true);
    return scratch;
  }

  /** The JDK's own version leaves out a row of the sides where the clip cuts them. */
  @Native
  static void doDrawRect(
      GuestThread thread,
      Handle writer,
      Handle graphics,
      Handle data,
      int x,
      int y,
      int width,
      int height) {
    if (width < 0 || height < 0) return;
    Pen pen = new Pen(thread, data, writer);
    long right = (long) x + width;
    long bottom = (long) y + height;
    pen.fill(Box.of(x, y, right + 1, y + 1L));
    pen.fill(Box.of(x, y + 1L, x + 1L, bottom));
    if (width > 0) pen.fill(Box.of(right, y + 1L, right + 1, bottom));
    if (height > 0) pen.fill(Box.of(x, bottom, right + 1, bottom + 1));
  }

  /**
   * Draws the sides of an upright parallelogram as lines, from its top down the left and back up.
   */
  static void drawThin(
      GuestThread thread, Handle graphics, Handle data, Box within, Parallelogram shape) {
    Pen pen = new Pen(thread, data, createSolidPixelWriter(thread, graphics, data));
    double[] xs = {
      shape.x(),
      shape.x() + shape.dx1(),
      shape.x() + shape.dx1() + shape.dx2(),
      shape.x() + shape.dx2(),
      shape.x()
    };
    double[] ys = {
      shape.y(),
      shape.y() + shape.dy1(),
      shape.y() + shape.dy1() + shape.dy2(),
      shape.y() + shape.dy2(),
      shape.y()
    };
    for (int i = 0; i < 4; i++)
      pen.line(
          within.intersection(pen.clip),
          (int) Math.floor(xs[i]),
          (int) Math.floor(ys[i]),
          (int) Math.floor(xs[i + 1]),
          (int) Math.floor(ys[i + 1]),
          false);
  }

  /** Each corner is drawn once, or in XOR mode it would vanish. */
  @Native
  static void doDrawPoly(
      GuestThread thread,
      Handle data,
      Handle writer,
      Handle xs,
      Handle ys,
      int first,
      int count,
      Handle clip,
      int dx,
      int dy,
      boolean closes) {
    Pen pen = new Pen(thread, data, writer);
    boolean isPoint = true;
    for (int i = 0; count > 1 && i < (closes ? count : count - 1); i++) {
      int x1 = (int) xs.element(first + i) + dx;
      int y1 = (int) ys.element(first + i) + dy;
      int x2 = (int) xs.element(first + (i + 1) % count) + dx;
      int y2 = (int) ys.element(first + (i + 1) % count) + dy;
      isPoint &= x1 == x2 && y1 == y2;
      pen.line(pen.clip, x1, y1, x2, y2, closes ? isPoint && i == count - 1 : i == count - 2);
      thread.poll();
    }
  }

  /** The JDK's Java loop would always draw downwards, which rounds ties the other way. */
  @Native(name = "DrawLine")
  static void drawLine(
      GuestThread thread,
      Handle loop,
      Handle graphics,
      Handle data,
      int x1,
      int y1,
      int x2,
      int y2) {
    Handle writer =
        LoopTable.Mode.of(loop) == LoopTable.Mode.XOR
            ? createXorPixelWriter(thread, graphics, data)
            : createSolidPixelWriter(thread, graphics, data);
    Pen pen = new Pen(thread, data, writer);
    pen.line(pen.clip, x1, y1, x2, y2, true);
  }

  @Native
  static Handle createSolidPixelWriter(GuestThread thread, Handle graphics, Handle data) {
    Handle elements =
        Surface.isKnown(thread, data)
            ? thread.handle(0)
            : elementsOf(data, graphics.getInt("eargb"));
    Handle writer = Calls.construct(thread, SOLID_WRITER, "(Ljava/lang/Object;)V", elements);
    writer.put("pixel", graphics.getInt("pixel"));
    writer.put("clip", graphics.getObject("clipRegion"));
    return writer;
  }

  @Native
  static Handle createXorPixelWriter(GuestThread thread, Handle graphics, Handle data) {
    Handle composite = graphics.getObject("composite");
    if (Surface.isKnown(thread, data)) {
      Handle writer = createSolidPixelWriter(thread, graphics, data);
      writer.put(
          "pixel",
          (graphics.getInt("pixel") ^ composite.getInt("xorPixel"))
              & ~composite.getInt("alphaMask"));
      writer.put("xors", true);
      return writer;
    }
    int type = data.getObject("colorModel").getInt("transferType");
    if (type < 0 || type >= XOR_WRITERS.size())
      throw thread.raise(Exceptions.INTERNAL_ERROR, "Unsupported XOR pixel type");
    Handle writer =
        Calls.construct(
            thread,
            "sun/java2d/loops/XorPixelWriter$" + XOR_WRITERS.get(type) + "Data",
            "(Ljava/lang/Object;Ljava/lang/Object;)V",
            elementsOf(data, graphics.getInt("eargb")),
            elementsOf(data, (int) composite.getObject("xorColor").call("getRGB", "()I")));
    writer.put("clip", graphics.getObject("clipRegion"));
    return writer;
  }

  private static Handle elementsOf(Handle data, int colour) {
    return data.getObject("colorModel")
        .callObject("getDataElements", "(ILjava/lang/Object;)Ljava/lang/Object;", colour, null);
  }
}
