package dev.belljar.vm.explain;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import java.util.Locale;

/**
 * The answer to {@code GC.heap_info}, laid out as HotSpot's. A guest's heap has no addresses to
 * show.
 */
final class HeapInfo {
  private HeapInfo() {}

  static String of(Heap heap, Collector collector) {
    HeapUsage usage = heap.usage();
    HeapUsage.RegionCounts regions = usage.regions();
    if (regions == null) {
      return generation(collector.youngLabel(), usage.young())
          + space("eden", usage.eden())
          + space("from", usage.survivors())
          + generation(collector.oldLabel(), usage.old())
          + space("the ", usage.old());
    }
    long size = heap.regionSize() >> 10;
    int young = regions.eden() + regions.survivors();
    return String.format(
        Locale.ROOT,
        """
        garbage-first heap   total reserved %dK, committed %dK, used %dK
         region size %dK, %d young (%dK), %d survivors (%dK)
        """,
        heap.max() >> 10,
        usage.committed() >> 10,
        usage.used() >> 10,
        size,
        young,
        young * size,
        regions.survivors(),
        regions.survivors() * size);
  }

  private static String generation(String name, Pool pool) {
    return String.format(
        Locale.ROOT,
        "%-10s total %dK, used %dK\n",
        name,
        pool.committed() >> 10,
        pool.used() >> 10);
  }

  private static String space(String name, Pool pool) {
    long percent = 100 * pool.used() / Math.max(1, pool.committed());
    return String.format(
        Locale.ROOT, " %s space %dK, %3d%% used\n", name, pool.committed() >> 10, percent);
  }
}
