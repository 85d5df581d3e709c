package dev.belljar.vm.gc.plan;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.trace.Evacuation;
import java.util.concurrent.TimeUnit;

/**
 * Sizes eden for two goals: a share of the time, and perhaps a length of each pause, which comes
 * first. The first touch of a page costs far more than using it again, so eden starts small and
 * grows only when collections show the need.
 *
 * <p>Under the default collector with no goal of the user's, times are reckoned from counts of work
 * instead of the clock. Collections then come at the same allocations in every run, and so does the
 * heap's peak.
 */
final class EdenSize {
  private static final long FIRST = 8 * MEBIBYTE;

  /** A goal for pauses makes eden no smaller than this. */
  private static final long LEAST = 2 * MEBIBYTE;

  /** About what it costs to commit a byte of fresh memory. */
  private static final double NANOS_PER_FRESH_BYTE = 1;

  // About what the work of a pause takes, and what a guest takes to fill eden.
  private static final long NANOS_PER_COPIED_BYTE = 2;
  private static final long NANOS_PER_CARD = 150;
  private static final long NANOS_PER_ROOT = 10;
  private static final long NANOS_PER_ALLOCATED_BYTE = 1;

  private final HeapOptions options;
  private final long most;
  private final boolean isFixed;
  private final boolean goesByClock;
  private final long timePerPause;
  private final long goalNanos;

  /** What a pause takes for each byte of eden. */
  private final Estimate nanosPerByte = new Estimate();

  private long wanted;
  private long lastPauseEnd = System.nanoTime();

  /** How much longer the pauses since eden last grew have been than their share of the time. */
  private long excessPauseNanos;

  EdenSize(HeapOptions options, long most) {
    this.options = options;
    this.most = most;
    isFixed = Geometry.fixesYoungSize(options);
    timePerPause = options.timeRatioOrDefault() + 1L;
    goalNanos = TimeUnit.MILLISECONDS.toNanos(options.maxPauseMillisOrDefault());
    goesByClock =
        options.collector() != Collector.SERIAL || options.timeRatio() != 0 || goalNanos != 0;
    if (isFixed) wanted = most;
    else growTo(Math.max(FIRST, options.initialHeap() / 4));
  }

  long get() {
    return within(1);
  }

  /** The size for a pause that can spend only a share of the goal on the young generation. */
  long within(double share) {
    if (isFixed || goalNanos == 0) return wanted;
    long affordable = (long) (share * goalNanos / nanosPerByte.high());
    return Math.min(wanted, Geometry.pageAligned(Math.max(affordable, LEAST)));
  }

  long goalNanos() {
    return goalNanos;
  }

  /** What collecting so full an eden will probably take at most. */
  long predictNanos(long edenBytes) {
    return (long) (nanosPerByte.high() * edenBytes);
  }

  /** Lets later objects of this size die young, if eden can grow that far. */
  void accommodate(long size) {
    if (size <= most / 8) growTo(4 * size);
  }

  /**
   * @param youngNanos the part of the pause that was for the young generation
   */
  void afterPause(long youngNanos, long edenBytes, Evacuation.Result work) {
    // A pause that came early says little about a full eden.
    if (edenBytes >= within(0.25) / 2)
      nanosPerByte.add((double) youngNanos / Math.max(1, edenBytes));

    // Growing costs time too, so wait until staying small has cost as much.
    long now = System.nanoTime();
    long pause = goesByClock ? youngNanos : nanosFor(work);
    long period = goesByClock ? now - lastPauseEnd : pause + edenBytes * NANOS_PER_ALLOCATED_BYTE;
    long excess = pause - period / timePerPause;
    excessPauseNanos = Math.max(0, excessPauseNanos + excess);
    lastPauseEnd = now;
    if (excessPauseNanos > get() * NANOS_PER_FRESH_BYTE && options.collectEvery() == 0) {
      // If much survives, each step on the way would copy it again.
      growTo((excessPauseNanos > 4 * get() * NANOS_PER_FRESH_BYTE ? 4 : 2) * get());
      excessPauseNanos = 0;
    }
  }

  private static long nanosFor(Evacuation.Result work) {
    return (work.survived() + work.promoted()) * NANOS_PER_COPIED_BYTE
        + work.cards() * NANOS_PER_CARD
        + work.roots() * NANOS_PER_ROOT;
  }

  /**
   * A program asks for a collection when it has let go of much, so eden has to earn its size anew.
   */
  void shrink(long live) {
    if (isFixed) return;
    long modest = Math.max(Math.max(4 * FIRST, live), options.initialHeap() / 4);
    wanted = Math.min(wanted, Geometry.pageAligned(modest));
  }

  private void growTo(long size) {
    wanted = Math.clamp(Geometry.pageAligned(size), wanted, most);
  }
}
