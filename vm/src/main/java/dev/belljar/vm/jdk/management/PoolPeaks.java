package dev.belljar.vm.jdk.management;

import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.runtime.Isolate;
import org.jspecify.annotations.Nullable;

/**
 * The fullest that each pool has been seen. A pool is fullest just before or after a collection.
 */
final class PoolPeaks {
  private final Isolate isolate;
  private final Pool[] peaks = new Pool[MemoryPool.values().length];

  private PoolPeaks(Isolate isolate) {
    this.isolate = isolate;
    PauseHistory history = isolate.heap().history();
    for (MemoryPool pool : MemoryPool.values()) reset(pool);
    for (Pause last : new @Nullable Pause[] {history.minor().last(), history.full().last()})
      if (last != null) observe(last);
    history.addListener(this::observe);
  }

  static PoolPeaks of(Isolate isolate) {
    return isolate.attachment(PoolPeaks.class, () -> new PoolPeaks(isolate));
  }

  synchronized Pool peakOf(MemoryPool pool) {
    observe(isolate.heap().usage());
    return peaks[pool.ordinal()];
  }

  synchronized void reset(MemoryPool pool) {
    peaks[pool.ordinal()] = pool.now(isolate);
  }

  private void observe(Pause pause) {
    observe(pause.before());
    observe(pause.after());
  }

  private synchronized void observe(HeapUsage usage) {
    for (MemoryPool pool : MemoryPool.values()) {
      Pool seen = pool.in(usage, isolate);
      Pool peak = peaks[pool.ordinal()];
      peaks[pool.ordinal()] =
          new Pool(
              Math.max(peak.used(), seen.used()),
              Math.max(peak.committed(), seen.committed()),
              seen.max());
    }
  }
}
