package dev.belljar.vm.runtime;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that help all of an engine's isolates to collect. They exist only while needed. */
final class CollectorThreads {
  private final ThreadPoolExecutor pool;

  CollectorThreads() {
    int threads = Math.max(2, Runtime.getRuntime().availableProcessors());
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("belljar-gc-", 0).daemon().factory());
    pool.allowCoreThreadTimeOut(true);
  }

  /** The isolate is charged for the task's time, and ends if the task fails. */
  void execute(Isolate isolate, Runnable task) {
    pool.execute(
        () -> {
          try (var _ = isolate.meter().charging()) {
            task.run();
          } catch (RuntimeException | Error fault) {
            isolate.crash(fault);
          }
        });
  }
}
