package dev.belljar.vm.fuel;

import java.util.function.LongSupplier;

/**
 * The fuel that a host gives to a task, one portion at a time. The guest stops at its first
 * checkpoint past a portion, and what it has overdrawn comes off the next.
 */
public final class Allowance {
  private final LongSupplier used;
  private final Runnable whenSpent;
  private volatile long end;

  Allowance(LongSupplier used, Runnable whenSpent) {
    this.used = used;
    this.whenSpent = whenSpent;
    end = used.getAsLong();
  }

  /** Negative if it is overdrawn. */
  public long left() {
    return end - used.getAsLong();
  }

  void renew(long portion) {
    long start = Math.min(end, used.getAsLong());
    end = start + Math.min(portion, Long.MAX_VALUE - start);
  }

  void awaitRenewal() {
    whenSpent.run();
  }
}
