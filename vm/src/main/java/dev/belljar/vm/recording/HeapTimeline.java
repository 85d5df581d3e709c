package dev.belljar.vm.recording;

import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.Pause;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/** The heap's use and its pauses over time, in slices that double in length as the run goes on. */
public final class HeapTimeline {
  private static final int MAX_SLICES = 1024;
  private static final int MAX_LISTED_PAUSES = 1000;

  /** Bytes in use at one time. */
  public record Level(long nanos, HeapUsage usage) {}

  /** The collections of one kind within a slice. */
  public record Pauses(long count, long totalNanos, long longestNanos, long longestAt) {
    static final Pauses NONE = new Pauses(0, 0, 0, 0);

    Pauses plus(Pauses other) {
      Pauses longer = other.longestNanos > longestNanos ? other : this;
      return new Pauses(
          count + other.count,
          totalNanos + other.totalNanos,
          longer.longestNanos,
          longer.longestAt);
    }
  }

  /** Both extremes are kept, so that the teeth of the saw survive merging. */
  public record Slice(Level lowest, Level highest, Pauses young, Pauses marking, Pauses full) {
    Slice plus(Slice other) {
      return new Slice(
          other.lowest.usage.used() < lowest.usage.used() ? other.lowest : lowest,
          other.highest.usage.used() >= highest.usage.used() ? other.highest : highest,
          young.plus(other.young),
          marking.plus(other.marking),
          full.plus(other.full));
    }
  }

  private Map<Long, Slice> slices = new TreeMap<>();
  private final PriorityQueue<Pause> longest =
      new PriorityQueue<>(Comparator.comparingLong(Pause::durationNanos));
  private long sliceNanos = 1_000_000;

  HeapTimeline() {}

  void add(long nanos, HeapUsage usage) {
    Level level = new Level(nanos, usage);
    add(nanos, new Slice(level, level, Pauses.NONE, Pauses.NONE, Pauses.NONE));
  }

  synchronized void add(long start, Pause pause) {
    longest.add(pause);
    if (longest.size() > MAX_LISTED_PAUSES) longest.remove();
    Level before = new Level(start, pause.before());
    Pauses one = new Pauses(1, pause.durationNanos(), pause.durationNanos(), start);
    Pauses young = pause.kind().isMinor() ? one : Pauses.NONE;
    Pauses marking = pause.kind().isMinor() || pause.full() ? Pauses.NONE : one;
    add(start, new Slice(before, before, young, marking, pause.full() ? one : Pauses.NONE));
    add(start + pause.durationNanos(), pause.after());
  }

  private synchronized void add(long nanos, Slice slice) {
    slices.merge(nanos / sliceNanos, slice, Slice::plus);
    while (slices.size() > MAX_SLICES) {
      Map<Long, Slice> coarser = new TreeMap<>();
      slices.forEach((index, each) -> coarser.merge(index / 2, each, Slice::plus));
      slices = coarser;
      sliceNanos *= 2;
    }
  }

  /** All pauses, or of very many the longest. */
  public synchronized List<Pause> longestPauses() {
    return List.copyOf(longest);
  }

  /** Oldest first. */
  public synchronized List<Slice> slices() {
    return List.copyOf(slices.values());
  }
}
