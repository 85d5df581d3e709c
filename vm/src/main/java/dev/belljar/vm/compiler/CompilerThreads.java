package dev.belljar.vm.compiler;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The background threads that finish compilations. They have almost no queue: a method that finds
 * them busy asks again a little later. So the hottest method gets in first, with a fresh profile,
 * and one that has cooled meanwhile is never compiled.
 */
final class CompilerThreads {
  /** With two threads, one method is emitted while the host compiles another. */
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

  CompilerThreads() {
    pool.allowCoreThreadTimeOut(true);
  }

  boolean areIdle() {
    return unfinished.get() == 0;
  }

  boolean haveRoomForMethod() {
    return unfinished.get() < COUNT;
  }

  /** An OSR compilation may queue, or methods, which ask more often, would always come first. */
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
