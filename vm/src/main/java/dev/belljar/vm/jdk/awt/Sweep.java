package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Goes down an {@link Outline} row by row, and yields the spans that are inside it. The state is
 * one guest array: the slots below, and then a pair of a key and an edge for each edge.
 *
 * <pre>
 * | finished | crossing the row, by column | still to come, by first row |
 *            ^ ACTIVE                      ^ WAITING
 * </pre>
 */
final class Sweep {
  private static final int ROW = 0;
  private static final int ACTIVE = 1;
  private static final int WAITING = 2;

  /** The pair at which the search for the row's next span goes on. */
  private static final int CURSOR = 3;

  private static final int PAIRS = 4;

  private final GuestThread thread;
  private final Outline outline;
  private final GuestInts state;
  private final Box clip;
  private final int count;

  Sweep(GuestThread thread, Handle iterator) {
    this.thread = thread;
    this.outline = new Outline(thread, iterator);
    this.state = new GuestInts(thread, iterator, "sweep");
    this.clip = outline.clip();
    this.count = (outline.end() - Outline.FIRST_EDGE) / Outline.EDGE_SIZE;
    if (state.exists()) return;
    state.ensureLength(PAIRS + 2L * count);
    for (int i = 0; i < count; i++) {
      int edge = Outline.FIRST_EDGE + i * Outline.EDGE_SIZE;
      put(i, outline.firstRow(edge), edge);
      thread.poll();
    }
    sort(0, count);
    state.set(ROW, Integer.MIN_VALUE);
  }

  /** The next span from left to right and from top to bottom, or null after the last. */
  @Nullable Box next() {
    do {
      for (int i = state.get(CURSOR), end = state.get(WAITING); i < end; ) {
        int from = key(i);
        int winding = outline.winding(edge(i++));
        while (i < end && outline.isInside(winding)) {
          winding += outline.winding(edge(i++));
          thread.poll();
        }
        // The edges to the right of the clip were left out.
        Box span =
            clip.row(state.get(ROW), from, outline.isInside(winding) ? clip.right() : key(i - 1));
        state.set(CURSOR, i);
        if (!span.isEmpty()) return span;
      }
    } while (enterRow(state.get(ROW) + 1L));
    return null;
  }

  /** Has the next span lie in this row or below it. */
  void skipDownTo(int row) {
    if (row <= state.get(ROW)) return;
    state.set(ROW, row - 1);
    state.set(CURSOR, state.get(WAITING));
  }

  /** Returns false if no edge crosses this row or one below it. */
  private boolean enterRow(long wanted) {
    int active = state.get(ACTIVE);
    int waiting = state.get(WAITING);
    if (active == count) return false;
    long first =
        Math.max(wanted, active == waiting ? Math.max(clip.top(), key(waiting)) : clip.top());
    if (first >= clip.bottom()) return false;
    int row = (int) first;
    while (waiting < count && key(waiting) <= row) waiting++;
    int kept = waiting;
    for (int i = waiting - 1; i >= active; i--) {
      int edge = edge(i);
      if (outline.endRow(edge) > row) put(--kept, outline.crossing(edge, row), edge);
      thread.poll();
    }
    sort(kept, waiting);
    state.set(ROW, row);
    state.set(ACTIVE, kept);
    state.set(CURSOR, kept);
    state.set(WAITING, waiting);
    return true;
  }

  /** Shell's sort, which needs no room and is quick on pairs that are nearly in order. */
  private void sort(int from, int to) {
    int gap = 1;
    while (gap < (to - from) / 9) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
      for (int i = from + gap; i < to; i++) {
        int key = key(i);
        int edge = edge(i);
        int place = i;
        for (; place - gap >= from && key(place - gap) > key; place -= gap)
          put(place, key(place - gap), edge(place - gap));
        put(place, key, edge);
        thread.poll();
      }
    }
  }

  private int key(int pair) {
    return state.get(PAIRS + 2 * pair);
  }

  private int edge(int pair) {
    return state.get(PAIRS + 2 * pair + 1);
  }

  private void put(int pair, int key, int edge) {
    state.set(PAIRS + 2 * pair, key);
    state.set(PAIRS + 2 * pair + 1, edge);
  }
}
