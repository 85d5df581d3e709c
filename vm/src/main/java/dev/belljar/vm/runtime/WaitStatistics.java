package dev.belljar.vm.runtime;

/** How often and how long a thread has been blocked or waiting. Others read it at a safepoint. */
public final class WaitStatistics {
  private ThreadStatus status = ThreadStatus.RUNNABLE;
  private long since;
  private long blockedCount;
  private long waitedCount;
  private long blockedNanos;
  private long waitedNanos;

  WaitStatistics() {}

  void enter(ThreadStatus next) {
    long now = System.nanoTime();
    blockedNanos = blockedNanos(now);
    waitedNanos = waitedNanos(now);
    status = next;
    since = now;
    if (next == ThreadStatus.BLOCKED) blockedCount++;
    else if (isWaiting()) waitedCount++;
  }

  public ThreadStatus status() {
    return status;
  }

  public long blockedCount() {
    return blockedCount;
  }

  public long waitedCount() {
    return waitedCount;
  }

  public long blockedNanos(long now) {
    return blockedNanos + (status == ThreadStatus.BLOCKED ? now - since : 0);
  }

  public long waitedNanos(long now) {
    return waitedNanos + (isWaiting() ? now - since : 0);
  }

  public void resetTimes() {
    blockedNanos = 0;
    waitedNanos = 0;
    since = System.nanoTime();
  }

  private boolean isWaiting() {
    return status != ThreadStatus.RUNNABLE
        && status != ThreadStatus.BLOCKED
        && status != ThreadStatus.TERMINATED;
  }
}
