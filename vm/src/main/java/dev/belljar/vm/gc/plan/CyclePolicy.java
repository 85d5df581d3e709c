package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.HeapOptions;

/** Says when a concurrent cycle starts, and when the guest must help because it is too slow. */
final class CyclePolicy {

  // The guest helps once it has used this much of the room, plus this much for a complete marking.
  private static final double FREE_SHARE = 0.4;
  private static final double MARKING_SHARE = 0.4;

  private final HeapOptions options;
  private long live;
  private long usedAtStart;
  private long peak;

  /** How much old space grew during the last cycle, or -1. */
  private long growth = -1;

  /** The share of what was in use that the running cycle has marked. */
  private volatile double progress = 1;

  private volatile double roomUsed;

  CyclePolicy(HeapOptions options, long frozenBytes) {
    this.options = options;
    live = frozenBytes;
  }

  /**
   * The use of old space past which a cycle is due.
   *
   * @param capacity what old space can hold beside the young generation
   * @param whole what the user's percentage is of
   */
  long threshold(long capacity, long whole, long eden) {
    if (options.initiatingOccupancy() != HeapOptions.ADAPTIVE)
      return whole / 100 * options.initiatingOccupancy();
    long safe =
        growth < 0
            ? whole / 100 * HeapOptions.FIRST_OCCUPANCY
            : capacity - capacity / 10 - 2 * growth;
    // A cycle that starts with almost nothing to find would only be followed by the next.
    long worthwhile = live + (capacity - live) / 8;
    return Math.min(SizingPolicy.nextLimit(options, live, eden), Math.max(safe, worthwhile));
  }

  void cycleStarted(long used) {
    usedAtStart = used;
    peak = used;
    progress = 0;
    roomUsed = 0;
  }

  void oldSpaceGrew(long used, long capacity) {
    peak = Math.max(peak, used);
    roomUsed = (double) (peak - usedAtStart) / Math.max(1, capacity - usedAtStart);
  }

  void marked(long bytes) {
    progress = (double) bytes / Math.max(1, usedAtStart);
  }

  boolean isBehind() {
    return roomUsed > FREE_SHARE + MARKING_SHARE * progress;
  }

  /** The cycle has begun to free memory. */
  void cycleFinished(long liveBytes) {
    growth = Math.max(peak - usedAtStart, growth / 2);
    afterFull(liveBytes);
  }

  void afterFull(long liveBytes) {
    live = liveBytes;
    roomUsed = 0;
  }
}
