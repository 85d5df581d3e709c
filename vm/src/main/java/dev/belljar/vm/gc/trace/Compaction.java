package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.LiveMap;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.work.Gang;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The second half of a full collection: slides the marked objects down, in order. The heap is
 * divided into stretches, each of which a worker updates in place and then moves.
 */
public final class Compaction {
  /** Small enough to be still in the cache when it is moved. */
  private static final long STRETCH_SIZE = 128 << 10;

  /** Chooses where objects go. */
  public interface Placement {
    /**
     * Is asked in the order of addresses, for the live objects of each {@link LiveMap#CHUNK}.
     * Returns their new address, which is not above the old one.
     */
    long place(long source, long bytes);
  }

  /** Puts each object right behind the last. */
  public static final class Packed implements Placement {
    private long top;

    public Packed(long start) {
      top = start;
    }

    @Override
    public long place(long source, long bytes) {
      top += bytes;
      return top - bytes;
    }

    public long top() {
      return top;
    }
  }

  /** Objects whose new places follow each other. */
  private static final class Stretch {
    final long start;
    final long target;
    long end;
    long targetEnd;
    volatile boolean moved;

    Stretch(long start, long target) {
      this.start = start;
      this.target = target;
    }
  }

  private final Metadata heap;
  private final Gang gang;
  private final List<Stretch> stretches = new ArrayList<>();
  private final AtomicInteger claimed = new AtomicInteger();

  /** Objects below this address stay where they are. */
  private long firstMoving = Long.MAX_VALUE;

  private Compaction(Metadata heap, Gang gang) {
    this.heap = heap;
    this.gang = gang;
  }

  /**
   * Afterwards all objects are old, their cards are clean, and so is the live map.
   *
   * @param spans all that are not frozen, in the order of their addresses
   */
  public static void run(
      Metadata heap, Gang gang, Roots roots, List<Span> spans, Placement placement) {
    Compaction compaction = new Compaction(heap, gang);
    for (Span span : spans) compaction.plan(span, placement);
    for (Span span : spans) if (!span.young()) heap.starts.clear(span.start(), span.end());
    gang.run(worker -> compaction.work(worker == 0 ? roots : null));
    heap.live.release(heap.frozenEnd(), heap.geometry.heapEnd());
    for (Span span : spans) if (!span.young()) heap.cards.clean(span.start(), span.end());
  }

  private void plan(Span span, Placement placement) {
    LiveMap live = heap.live;
    Stretch stretch = null;
    for (long start = span.start(), end;
        (start = live.nextLive(start, span.end())) < span.end(); ) {
      end = Math.min(live.endOfChunk(start), span.end());
      long bytes = live.bytesIn(start, end);
      long target = placement.place(start, bytes);
      if (target > start) throw ObjectModel.corrupt(start, "overlaps other objects");
      live.assignDestinations(start, target);
      if (target != start || bytes != end - start) firstMoving = Math.min(firstMoving, start);

      if (stretch == null || target != stretch.targetEnd || start - stretch.start >= STRETCH_SIZE) {
        stretch = new Stretch(start, target);
        stretches.add(stretch);
      }
      stretch.end = end;
      stretch.targetEnd = target + bytes;
      start = end;
    }
  }

  private void work(@Nullable Roots roots) {
    Compactor compactor = new Compactor(heap, firstMoving, gang.isParallel());
    if (roots != null) compactor.updateRoots(roots);
    for (int index; (index = claimed.getAndIncrement()) < stretches.size(); ) {
      Stretch stretch = stretches.get(index);
      compactor.update(stretch.start, stretch.end, stretch.target);
      if (gang.isParallel()) awaitRoom(index);
      compactor.move(stretch.start, stretch.end, stretch.target);
      stretch.moved = true;
    }
  }

  /** Waits for the stretches that lie where this one goes. They were claimed before it. */
  private void awaitRoom(int index) {
    Stretch stretch = stretches.get(index);
    int first = 0;
    for (int last = index; first < last; ) {
      int middle = (first + last) >>> 1;
      if (stretches.get(middle).end <= stretch.target) first = middle + 1;
      else last = middle;
    }
    for (int i = first; i < index && stretches.get(i).start < stretch.targetEnd; i++) {
      for (int tries = 0; !stretches.get(i).moved; tries++) {
        gang.checkWorkers();
        Gang.idle(tries);
      }
    }
  }
}
