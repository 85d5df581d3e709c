package dev.belljar.vm.runtime;

import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.Limit;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The one thread on which an engine checks its isolates' clocks. It exists only while there is
 * something to check.
 */
public final class Watchdog {
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("belljar-watchdog").daemon().factory());

  Watchdog() {
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  /** An isolate whose check fails would be without limits from then on, so it ends. */
  public Future<?> schedule(Isolate isolate, Runnable check, long delayNanos) {
    Runnable guarded =
        () -> {
          try {
            check.run();
          } catch (RuntimeException | Error fault) {
            isolate.crash(fault);
          }
        };
    return timer.schedule(guarded, delayNanos, TimeUnit.NANOSECONDS);
  }

  public static void end(Isolate isolate, Limit limit) {
    delegate(isolate, () -> isolate.end(new Ending.Exceeded(limit)));
  }

  /** Ending an isolate closes its files, which may block. So that is left to another thread. */
  public static void delegate(Isolate isolate, Runnable kill) {
    if (!isolate.hasEnded()) Thread.ofPlatform().name("belljar-kill").daemon().start(kill);
  }

  /** Nanoseconds, or zero for a thread that is not alive. */
  public static long cpuTime(Thread thread) {
    return Math.max(0, Clock.THREADS.getThreadCpuTime(thread.threadId()));
  }

  /** Apart, because loading it would slow every start that sets no CPU limit. */
  private static final class Clock {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  }
}
