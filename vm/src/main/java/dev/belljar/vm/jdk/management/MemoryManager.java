package dev.belljar.vm.jdk.management;

import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;

/** The managers of the memory pools: the two kinds of collection, and the one for classes. */
enum MemoryManager {
  YOUNG("Copy"),
  FULL("MarkSweepCompact"),
  METASPACE("Metaspace Manager");

  final String label;

  MemoryManager(String label) {
    this.label = label;
  }

  static MemoryManager of(Handle bean) {
    String name = bean.getString("name");
    for (MemoryManager manager : values()) if (manager.label.equals(name)) return manager;
    throw new CorruptGuestError("no memory manager is named " + name);
  }

  static MemoryManager of(Pause pause) {
    return pause.full() ? FULL : YOUNG;
  }

  boolean manages(MemoryPool pool) {
    return switch (this) {
      case YOUNG -> pool.isYoung();
      case FULL -> pool.isHeap();
      case METASPACE -> !pool.isHeap();
    };
  }

  PauseHistory.Totals totals(Isolate isolate) {
    return this == FULL ? isolate.heap().history().full() : isolate.heap().history().minor();
  }
}
