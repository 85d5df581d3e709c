package dev.belljar.vm.registry;

import dev.belljar.vm.options.EngineOptions;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Keeps the {@link ClassCache}s of several engines within one limit, so that together they cannot
 * fill the host's heap. Classes that isolates hold are those isolates' to pay for, and stay.
 */
public final class CacheBudget {
  static final CacheBudget OF_HOST = new CacheBudget(EngineOptions.allClassCaches());

  private final Set<ClassCache> caches = Collections.newSetFromMap(new WeakHashMap<>());
  private final long limit;

  public CacheBudget(long limit) {
    this.limit = limit;
  }

  public synchronized void add(ClassCache cache) {
    caches.add(cache);
  }

  /**
   * Evicts from the cache with the most idle classes. One pass is enough, since only one lease has
   * ended since the last. The caller must not have locked any cache.
   */
  public synchronized void trim() {
    long excess = -limit;
    ClassCache fullest = null;
    for (ClassCache each : caches) {
      excess += each.idleCost();
      if (fullest == null || each.idleCost() > fullest.idleCost()) fullest = each;
    }
    if (fullest != null && excess > 0) fullest.evictIdle(excess);
  }
}
