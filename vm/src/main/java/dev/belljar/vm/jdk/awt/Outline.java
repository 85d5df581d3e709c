package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/**
 * A path, flattened to the straight edges that cross the centres of rows inside a clip. The state
 * is one guest array: the slots below, and then the edges.
 */
final class Outline {
  private static final int CLIP = 0;
  private static final int EXTENT = 4;
  private static final int CURRENT = 8;
  private static final int START = 10;

  /** How far normalising moved the current point. */
  private static final int NUDGE = 12;

  private static final int NORMALIZES = 14;
  private static final int EVEN_ODD = 15;
  private static final int HAS_POINTS = 16;
  private static final int END = 17;
  static final int FIRST_EDGE = 18;

  // The slots of an edge. Its position and its step have a whole part and 31 bits after the point.
  private static final int FIRST_ROW = 0;
  private static final int END_ROW = 1;
  private static final int X = 2;
  private static final int X_FRACTION = 3;
  private static final int STEP = 4;
  private static final int STEP_FRACTION = 5;
  private static final int WINDING = 6;
  static final int EDGE_SIZE = 7;

  private static final int MAX_HALVINGS = 10;

  private final GuestInts state;

  Outline(GuestThread thread, Handle iterator) {
    state = new GuestInts(thread, iterator, "outline");
    if (state.exists()) return;
    state.ensureLength(FIRST_EDGE + 16L * EDGE_SIZE);
    state.set(END, FIRST_EDGE);
  }

  Box clip() {
    return new Box(state.get(CLIP), state.get(CLIP + 1), state.get(CLIP + 2), state.get(CLIP + 3));
  }

  void setClip(Box clip) {
    state.set(CLIP, clip.left());
    state.set(CLIP + 1, clip.top());
    state.set(CLIP + 2, clip.right());
    state.set(CLIP + 3, clip.bottom());
  }

  /** The pixels that the path's points span. */
  Box extent() {
    return new Box(
        (int) Math.floor(state.getFloat(EXTENT)), (int) Math.floor(state.getFloat(EXTENT + 1)),
        (int) Math.ceil(state.getFloat(EXTENT + 2)), (int) Math.ceil(state.getFloat(EXTENT + 3)));
  }

  /**
   * Whether to move the ends of all segments to a quarter of a pixel, as a normalised stroke does.
   */
  void setNormalizes(boolean normalizes) {
    state.set(NORMALIZES, normalizes ? 1 : 0);
  }

  void setEvenOdd(boolean evenOdd) {
    state.set(EVEN_ODD, evenOdd ? 1 : 0);
  }

  boolean isInside(int winding) {
    return (state.get(EVEN_ODD) != 0 ? winding & 1 : winding) != 0;
  }

  void moveTo(float x, float y) {
    close();
    float[] points = continuing(x, y);
    state.setFloat(START, points[2]);
    state.setFloat(START + 1, points[3]);
  }

  /**
   * Adds a line or a Bézier curve from the current point.
   *
   * @param coordinates x and y in turn, of the control points and the end
   */
  void segmentTo(float... coordinates) {
    flatten(continuing(coordinates), 0);
  }

  void close() {
    flatten(
        new float[] {
          state.getFloat(CURRENT),
          state.getFloat(CURRENT + 1),
          state.getFloat(START),
          state.getFloat(START + 1)
        },
        0);
    state.set(CURRENT, state.get(START));
    state.set(CURRENT + 1, state.get(START + 1));
  }

  /** Returns the current point and then these, normalised. The last becomes the current point. */
  private float[] continuing(float... coordinates) {
    float[] points = new float[coordinates.length + 2];
    System.arraycopy(coordinates, 0, points, 2, coordinates.length);
    if (state.get(NORMALIZES) != 0) normalize(points);
    for (int axis = 0; axis < 2; axis++) {
      points[axis] = state.getFloat(CURRENT + axis);
      if (state.get(HAS_POINTS) == 0) {
        state.setFloat(EXTENT + axis, points[2 + axis]);
        state.setFloat(EXTENT + 2 + axis, points[2 + axis]);
      }
      for (int i = 2 + axis; i < points.length; i += 2) {
        if (points[i] < state.getFloat(EXTENT + axis)) state.setFloat(EXTENT + axis, points[i]);
        if (points[i] > state.getFloat(EXTENT + 2 + axis))
          state.setFloat(EXTENT + 2 + axis, points[i]);
      }
      state.setFloat(CURRENT + axis, points[points.length - 2 + axis]);
    }
    state.set(HAS_POINTS, 1);
    return points;
  }

  /** Control points move with the ends that they belong to. */
  private void normalize(float[] points) {
    int end = points.length - 2;
    float verticalNudge = normal(points[end + 1]) - points[end + 1];
    for (int axis = 0; axis < 2; axis++) {
      float before = state.getFloat(NUDGE + axis);
      float nudge = normal(points[end + axis]) - points[end + axis];
      // The JDK's C code takes the vertical nudge for both axes of a quadratic curve.
      if (points.length == 6) points[2 + axis] += (before + verticalNudge) / 2;
      if (points.length == 8) {
        points[2 + axis] += before;
        points[4 + axis] += nudge;
      }
      points[end + axis] = normal(points[end + axis]);
      state.setFloat(NUDGE + axis, nudge);
    }
  }

  private static float normal(float coordinate) {
    return (float) Math.floor(coordinate + 0.25f) + 0.25f;
  }

  /** Halves a curve until its control points are within a pixel of its chord. */
  private void flatten(float[] points, int halvings) {
    int end = points.length - 2;
    float left = points[0];
    float right = left;
    float top = points[1];
    float bottom = top;
    boolean isCurved = false;
    for (int i = 2; i <= end; i += 2) {
      left = Math.min(left, points[i]);
      right = Math.max(right, points[i]);
      top = Math.min(top, points[i + 1]);
      bottom = Math.max(bottom, points[i + 1]);
      isCurved |= i < end && squaredDistanceFromChord(points, i) > 1;
    }
    Box clip = clip();
    if (bottom <= clip.top() || top >= clip.bottom() || left >= clip.right()) return;
    if (right <= clip.left()) {
      addEdge(right, points[1], right, points[end + 1]);
    } else if (isCurved && halvings < MAX_HALVINGS) {
      float[] second = points.clone();
      flatten(splitOffFirstHalf(second), halvings + 1);
      flatten(second, halvings + 1);
    } else {
      addEdge(points[0], points[1], points[end], points[end + 1]);
    }
  }

  /** De Casteljau's construction. It leaves the second half in the array. */
  private static float[] splitOffFirstHalf(float[] points) {
    float[] first = points.clone();
    for (int done = 2; done < points.length; done += 2) {
      for (int i = 0; i < points.length - done; i++) points[i] = (points[i] + points[i + 2]) / 2;
      first[done] = points[0];
      first[done + 1] = points[1];
    }
    return first;
  }

  private static float squaredDistanceFromChord(float[] points, int index) {
    float chordX = points[points.length - 2] - points[0];
    float chordY = points[points.length - 1] - points[1];
    float x = points[index] - points[0];
    float y = points[index + 1] - points[1];
    if (x * chordX + y * chordY <= 0) return x * x + y * y;
    x = chordX - x;
    y = chordY - y;
    float along = x * chordX + y * chordY;
    return x * x + y * y - (along <= 0 ? 0 : along * along / (chordX * chordX + chordY * chordY));
  }

  private void addEdge(float x0, float y0, float x1, float y1) {
    if (y0 > y1) addDownwardEdge(x1, y1, x0, y0, -1);
    else addDownwardEdge(x0, y0, x1, y1, 1);
  }

  private void addDownwardEdge(float x0, float y0, float x1, float y1, int winding) {
    int firstRow = (int) Math.ceil(y0 - 0.5f);
    int endRow = (int) Math.ceil(y1 - 0.5f);
    if (firstRow >= endRow || firstRow >= clip().bottom() || endRow <= clip().top()) return;
    float slope = (x1 - x0) / (y1 - y0);
    float x = x0 + (firstRow + 0.5f - y0) * (x1 - x0) / (y1 - y0);
    int column = (int) Math.ceil(x - 0.5f);
    int edge = end();
    state.ensureLength((long) edge + EDGE_SIZE);
    state.set(END, edge + EDGE_SIZE);
    state.set(edge + FIRST_ROW, firstRow);
    state.set(edge + END_ROW, endRow);
    state.set(edge + X, column);
    state.set(edge + X_FRACTION, (int) ((x - (column - 0.5f)) * (double) Integer.MAX_VALUE));
    state.set(edge + STEP, (int) Math.floor(slope));
    state.set(edge + STEP_FRACTION, (int) ((slope - Math.floor(slope)) * Integer.MAX_VALUE));
    state.set(edge + WINDING, winding);
  }

  /** An edge is named by its offset, from {@link #FIRST_EDGE} up to this. */
  int end() {
    return state.get(END);
  }

  int firstRow(int edge) {
    return state.get(edge + FIRST_ROW);
  }

  int endRow(int edge) {
    return state.get(edge + END_ROW);
  }

  int winding(int edge) {
    return state.get(edge + WINDING);
  }

  /** The first pixel of a row whose centre lies to the right of an edge. */
  int crossing(int edge, int row) {
    long rows = (long) row - firstRow(edge);
    long carry = (state.get(edge + X_FRACTION) + rows * state.get(edge + STEP_FRACTION)) >> 31;
    return Math.clamp(
        state.get(edge + X) + rows * state.get(edge + STEP) + carry,
        Integer.MIN_VALUE,
        Integer.MAX_VALUE);
  }
}
