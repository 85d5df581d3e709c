package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** A rectangle of pixels. The right and bottom edges lie outside it. */
record Box(int left, int top, int right, int bottom) {
  /** A loop polls at least once in this many pixels. */
  private static final int LONGEST_RUN = 4096;

  /** Some pixels of one row. */
  interface RunAction {
    void accept(int y, int from, int to);
  }

  /** Edges beyond the range of {@code int} are cut to it. */
  static Box of(long left, long top, long right, long bottom) {
    return new Box(saturate(left), saturate(top), saturate(right), saturate(bottom));
  }

  static Box sized(long x, long y, int width, int height) {
    return of(x, y, x + width, y + height);
  }

  /** The bounds of a guest's {@code Region}. */
  static Box around(Handle region) {
    return new Box(
        region.getInt("lox"), region.getInt("loy"), region.getInt("hix"), region.getInt("hiy"));
  }

  private static int saturate(long value) {
    return Math.clamp(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  boolean isEmpty() {
    return left >= right || top >= bottom;
  }

  boolean contains(long x, long y) {
    return x >= left && x < right && y >= top && y < bottom;
  }

  Box intersection(Box other) {
    return new Box(
        Math.max(left, other.left),
        Math.max(top, other.top),
        Math.min(right, other.right),
        Math.min(bottom, other.bottom));
  }

  Box moved(long dx, long dy) {
    return of(left + dx, top + dy, right + dx, bottom + dy);
  }

  /** The part of a row that is inside this box. */
  Box row(int y, long from, long to) {
    return intersection(of(from, y, to, y + 1L));
  }

  /** Goes from the top left to the bottom right. Objects may move between two runs. */
  void forEachRun(GuestThread thread, RunAction action) {
    if (isEmpty()) return;
    for (int y = top; y < bottom; y++) {
      for (long x = left; x < right; x += LONGEST_RUN) {
        action.accept(y, (int) x, (int) Math.min(x + LONGEST_RUN, right));
        thread.poll();
      }
    }
  }

  /**
   * As {@link #forEachRun}, for the pixels that are also in a guest's {@code Region}, if there is
   * one. A region that is no rectangle lists bands: a top, a bottom, a count, and so many pairs of
   * edges.
   */
  void forEachRunIn(GuestThread thread, Handle region, RunAction action) {
    Box box = region.isNull() ? this : intersection(around(region));
    Handle bands = region.isNull() ? region : region.getObject("bands");
    if (bands.isNull()) {
      box.forEachRun(thread, action);
      return;
    }
    for (int i = 0, end = region.getInt("endIndex"); i < end && bands.element(i) < box.bottom; ) {
      long bandTop = bands.element(i++);
      long bandBottom = bands.element(i++);
      for (long spans = bands.element(i++); spans > 0; spans--, i += 2) {
        if (bandBottom > box.top)
          box.intersection(of(bands.element(i), bandTop, bands.element(i + 1), bandBottom))
              .forEachRun(thread, action);
        thread.poll();
      }
    }
  }
}
