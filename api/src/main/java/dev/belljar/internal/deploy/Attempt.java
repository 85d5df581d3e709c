package dev.belljar.internal.deploy;

import dev.belljar.vm.runtime.Isolate;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The start of one version. It either succeeds or is abandoned, never both. */
final class Attempt {
  /** Code that changes all the time must still get to run, so a quick start is left to finish. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  static final String SUPERSEDED = "a newer version came first";

  private final Isolate isolate;
  private final long startNanos = System.nanoTime();
  private boolean decided;
  private boolean abandoned;

  Attempt(Isolate isolate) {
    this.isolate = isolate;
  }

  /** Newer code is waiting, which a version that hangs must not hold up. */
  void supersede() {
    long left = GRACE.toNanos() - (System.nanoTime() - startNanos);
    CompletableFuture.delayedExecutor(left, TimeUnit.NANOSECONDS, Thread::startVirtualThread)
        .execute(this::abandon);
  }

  private synchronized void abandon() {
    if (decided) return;
    abandoned = true;
    isolate.kill(SUPERSEDED);
  }

  /** Ends the attempt. Returns false if it had been abandoned. */
  synchronized boolean finish() {
    decided = true;
    return !abandoned;
  }
}
