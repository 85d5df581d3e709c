package dev.belljar.vm.compiler;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The threads that finish compilations. There is no queue to speak of: code that finds them busy
 * asks again a little later. So the hottest gets in first, with a fresh profile, and code that has
 * cooled meanwhile is never compiled.
 */
final class Lanes {
  /**
   * Two, so that one method is emitted while the host compiles another. More on a host with more
   * compilers.
   */
  private static final int COUNT = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);

  private final AtomicInteger unfinished = new AtomicInteger();
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          COUNT,
          COUNT,
          2,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("belljar-compiler").daemon().factory());

  Lanes() {
    pool.allowCoreThreadTimeOut(true);
  }

  boolean haveRoomForMethod() {
    return unfinished.get() < COUNT;
  }

  /** A loop may wait for a lane, or methods that ask more often would always get there first. */
  boolean haveRoomForLoop() {
    return unfinished.get() <= COUNT;
  }

  void execute(Runnable compilation) {
    unfinished.incrementAndGet();
    pool.execute(
        () -> {
          try {
            compilation.run();
          } finally {
            unfinished.decrementAndGet();
          }
        });
  }
}
