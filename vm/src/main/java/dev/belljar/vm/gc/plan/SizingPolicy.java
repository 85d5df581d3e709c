package dev.belljar.vm.gc.plan;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.trace.Evacuation;

/**
 * Sizes the generations. The first touch of a page costs far more than using it again, so both
 * start small and grow only when collections show the need.
 */
final class SizingPolicy {
  private static final long FIRST_EDEN = 8 * MEBIBYTE;
  private static final long LEAST_OLD_GROWTH = 48 * MEBIBYTE;

  /** Eden grows while minor collections take more than one part in this many of the time. */
  private static final int TIME_PER_PAUSE = 32;

  /** About what it costs to commit a byte of fresh memory. */
  private static final double NANOS_PER_FRESH_BYTE = 1;

  private final Geometry geometry;
  private final HeapOptions options;
  final Ageing ageing;
  private long eden;
  private long oldLimit;
  private long expectedPromotion;
  private long lastPauseEnd = System.nanoTime();

  /** How much longer the pauses since eden last grew have been than their share of the time. */
  private long excessPauseNanos;

  SizingPolicy(Geometry geometry, HeapOptions options, long tenured) {
    this.geometry = geometry;
    this.options = options;
    eden = geometry.maxEden();
    if (!Geometry.fixesYoungSize(options))
      growEdenFrom(0, Math.max(FIRST_EDEN, options.initialHeap() / 4));
    ageing = new Ageing(options);
    afterFull(tenured);
  }

  long edenSize() {
    return eden;
  }

  long survivorSize() {
    return Geometry.pageAligned(
        (long) ((double) eden / geometry.maxEden() * geometry.maxSurvivor()));
  }

  /** How much frozen and old space may hold before a full collection is due. */
  long oldLimit() {
    return oldLimit;
  }

  boolean promotionMayNotFit(long tenured) {
    return tenured + expectedPromotion > oldLimit;
  }

  /** Lets later objects of this size die young, if eden can grow that far. */
  void accommodate(long size) {
    if (size <= geometry.maxEden() / 8) growEdenFrom(eden, 4 * size);
  }

  void afterMinor(long startNanos, Evacuation.Result result) {
    expectedPromotion = (expectedPromotion + result.promoted()) / 2;
    ageing.update(result, survivorSize());

    // Growing costs time too, so wait until staying small has cost as much.
    long now = System.nanoTime();
    long excess = now - startNanos - (now - lastPauseEnd) / TIME_PER_PAUSE;
    excessPauseNanos = Math.max(0, excessPauseNanos + excess);
    lastPauseEnd = now;
    if (excessPauseNanos > eden * NANOS_PER_FRESH_BYTE && options.collectEvery() == 0) {
      excessPauseNanos = 0;
      growEdenFrom(eden, 2 * eden);
    }
  }

  /**
   * A program asks for a collection when it has let go of much, so eden has to earn its size anew.
   */
  void shrinkEden(long live) {
    if (Geometry.fixesYoungSize(options)) return;
    long modest = Math.max(Math.max(4 * FIRST_EDEN, live), options.initialHeap() / 4);
    eden = Math.min(eden, Geometry.pageAligned(modest));
  }

  void afterFull(long live) {
    long wanted = live + Math.max(Math.max(live, 2 * eden), LEAST_OLD_GROWTH);
    long free = geometry.maxHeap() - live;
    long most = geometry.maxHeap() - Math.min(eden + survivorSize(), free / 2);
    oldLimit = Math.min(Math.max(wanted, options.initialHeap() - eden), most);
    expectedPromotion /= 2;
  }

  private void growEdenFrom(long least, long wanted) {
    eden = Math.clamp(Geometry.pageAligned(wanted), least, geometry.maxEden());
  }
}
