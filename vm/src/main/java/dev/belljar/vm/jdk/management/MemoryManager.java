package dev.belljar.vm.jdk.management;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import java.util.List;

/**
 * The managers of the memory pools: those of HotSpot's collector of the same name, and one for
 * classes.
 */
enum MemoryManager {
  YOUNG,

  /** G1's remarks and cleanups. Under CMS, such pauses count as full ones. */
  CONCURRENT,
  FULL,
  METASPACE;

  /** The isolate's memory managers, in HotSpot's order. */
  static List<MemoryManager> allOf(Isolate isolate) {
    return switch (collectorOf(isolate)) {
      case G1 -> List.of(values());
      case PARALLEL -> List.of(FULL, YOUNG, METASPACE);
      case SERIAL, PAR_NEW, CONCURRENT_MARK_SWEEP -> List.of(YOUNG, FULL, METASPACE);
    };
  }

  static Collector collectorOf(Isolate isolate) {
    return isolate.options().heap().collector();
  }

  static MemoryManager of(Handle bean, Isolate isolate) {
    String name = bean.getString("name");
    for (MemoryManager manager : allOf(isolate))
      if (manager.label(isolate).equals(name)) return manager;
    throw new CorruptGuestError("no memory manager is named " + name);
  }

  static MemoryManager of(Pause pause, Isolate isolate) {
    if (pause.kind().isMinor()) return YOUNG;
    return !pause.full() && collectorOf(isolate) == Collector.G1 ? CONCURRENT : FULL;
  }

  String label(Isolate isolate) {
    if (this == METASPACE) return "Metaspace Manager";
    if (this == CONCURRENT) return "G1 Concurrent GC";
    return switch (collectorOf(isolate)) {
      case SERIAL -> this == YOUNG ? "Copy" : "MarkSweepCompact";
      case PAR_NEW -> this == YOUNG ? "ParNew" : "MarkSweepCompact";
      case PARALLEL -> this == YOUNG ? "PS Scavenge" : "PS MarkSweep";
      case CONCURRENT_MARK_SWEEP -> this == YOUNG ? "ParNew" : "ConcurrentMarkSweep";
      case G1 -> this == YOUNG ? "G1 Young Generation" : "G1 Old Generation";
    };
  }

  /** What a notification calls the end of one of its pauses. */
  String action() {
    return "end of "
        + (this == YOUNG ? "minor GC" : this == FULL ? "major GC" : "concurrent GC pause");
  }

  boolean manages(MemoryPool pool, Isolate isolate) {
    return switch (this) {
      case YOUNG -> collectorOf(isolate) == Collector.G1 ? pool.isHeap() : pool.isYoung();
      case CONCURRENT -> pool == MemoryPool.TENURED;
      case FULL -> pool.isHeap();
      case METASPACE -> !pool.isHeap();
    };
  }

  PauseHistory.Totals totals(Isolate isolate) {
    PauseHistory history = isolate.heap().history();
    if (this == CONCURRENT) return history.marking();
    if (this != FULL) return history.minor();
    return collectorOf(isolate) == Collector.G1
        ? history.full()
        : history.full().plus(history.marking());
  }
}
