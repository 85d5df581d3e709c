package dev.belljar.vm.gc.plan;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.trace.Evacuation;

/** Sizes the spaces of a {@link Generational} heap, and says when old space is to be collected. */
final class SizingPolicy {
  // Between full collections old space may grow by an eighth of the heap, within these bounds. A
  // program that builds its data would otherwise mark it again and again, and free nothing.
  private static final long LEAST_OLD_GROWTH = 48 * MEBIBYTE;
  private static final long MOST_FREE_GROWTH = 192 * MEBIBYTE;

  /** Old space grows to at most this many times what is live, however long collections take. */
  private static final int MOST_GROWTH = 4;

  final EdenSize eden;
  final Ageing ageing;
  private final Geometry geometry;
  private final HeapOptions options;
  private long oldLimit;
  private long expectedPromotion;
  private long lastFullEnd = System.nanoTime();

  /** How many bytes old space may gain for each that is live. */
  private int growth = 1;

  SizingPolicy(Geometry geometry, HeapOptions options, long tenured) {
    this.geometry = geometry;
    this.options = options;
    eden = new EdenSize(options, geometry.maxEden());
    ageing = new Ageing(options);
    setOldLimit(tenured);
  }

  /** What old space may come to hold, if so much of it is live. */
  static long nextLimit(HeapOptions options, long live, long eden) {
    long free = Math.clamp(options.maxHeap() / 8, LEAST_OLD_GROWTH, MOST_FREE_GROWTH);
    long wanted = live + Math.max(Math.max(live, 2 * eden), free);
    return Math.max(wanted, options.initialHeap() - eden);
  }

  long survivorSize() {
    return Geometry.pageAligned(
        (long) ((double) eden.get() / geometry.maxEden() * geometry.maxSurvivor()));
  }

  /** How much frozen and old space may hold before a full collection is due. */
  long oldLimit() {
    return oldLimit;
  }

  /** The most that they can hold beside a young generation that is worth having. */
  long oldCapacity(long tenured) {
    long free = geometry.maxHeap() - tenured;
    return geometry.maxHeap() - Math.min(eden.get() + survivorSize(), free / 2);
  }

  long expectedPromotion() {
    return expectedPromotion;
  }

  void afterMinor(long nanos, long edenBytes, Evacuation.Result result) {
    expectedPromotion = (expectedPromotion + result.promoted()) / 2;
    ageing.update(result, survivorSize());
    eden.afterPause(nanos, edenBytes, result);
  }

  /**
   * @param nanos how long the collection took, or zero if the heap was not why it ran
   */
  void afterFull(long live, long nanos) {
    long now = System.nanoTime();
    boolean tookTooLong = nanos * (options.timeRatioOrDefault() + 1L) > now - lastFullEnd;
    if (options.collector() == Collector.PARALLEL)
      growth = Math.clamp(tookTooLong ? growth + 1 : growth - 1, 1, MOST_GROWTH - 1);
    lastFullEnd = now;
    expectedPromotion /= 2;
    setOldLimit(live);
  }

  private void setOldLimit(long live) {
    long wanted = Math.max(nextLimit(options, live, eden.get()), live + growth * live);
    oldLimit = Math.min(wanted, oldCapacity(live));
  }
}
