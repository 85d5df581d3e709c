package dev.belljar.vm.jdk.management;

import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;

/** The memory pools, under the names that tools know from HotSpot's collector of the same name. */
enum MemoryPool {
  METASPACE,
  TENURED,
  EDEN,
  SURVIVOR;

  static final String USAGE = "java/lang/management/MemoryUsage";
  static final long UNDEFINED = HeapUsage.UNDEFINED;

  static MemoryPool of(Handle bean, Isolate isolate) {
    String name = bean.getString("name");
    for (MemoryPool pool : values()) if (pool.label(isolate).equals(name)) return pool;
    throw new CorruptGuestError("no memory pool is named " + name);
  }

  String label(Isolate isolate) {
    if (this == METASPACE) return "Metaspace";
    String young = this == EDEN ? "Eden Space" : "Survivor Space";
    return switch (MemoryManager.collectorOf(isolate)) {
      case SERIAL -> isYoung() ? young : "Tenured Gen";
      case PAR_NEW -> isYoung() ? "Par " + young : "Tenured Gen";
      case PARALLEL -> isYoung() ? "PS " + young : "PS Old Gen";
      case CONCURRENT_MARK_SWEEP -> isYoung() ? "Par " + young : "CMS Old Gen";
      case G1 -> isYoung() ? "G1 " + young : "G1 Old Gen";
    };
  }

  boolean isHeap() {
    return this != METASPACE;
  }

  /** The young pools fill and empty by design, so a threshold on their use would mean nothing. */
  boolean isYoung() {
    return this == EDEN || this == SURVIVOR;
  }

  Pool now(Isolate isolate) {
    return in(isolate.heap().usage(), isolate);
  }

  /** What the pool had committed when the isolate started. Metaspace starts with nothing. */
  long initial(Isolate isolate) {
    return isHeap() ? in(isolate.heap().initialUsage(), isolate).committed() : 0;
  }

  /** A guest's {@code MemoryUsage} for these figures of this pool. */
  Handle toUsage(GuestThread thread, Pool figures) {
    return toUsage(thread, initial(thread.isolate()), figures);
  }

  /** Pauses keep no record of the metaspace, so it is always given as it is now. */
  Pool in(HeapUsage usage, Isolate isolate) {
    return switch (this) {
      case TENURED -> usage.old();
      case EDEN -> usage.eden();
      case SURVIVOR -> usage.survivors();
      case METASPACE -> {
        long used = isolate.loaders().metaspaceUsed();
        long limit = isolate.options().maxMetaspace();
        yield new Pool(used, used, limit == Long.MAX_VALUE ? UNDEFINED : limit);
      }
    };
  }

  /** A guest's {@code MemoryUsage}, whose constructor insists that the figures are in order. */
  static Handle toUsage(GuestThread thread, long initial, Pool pool) {
    long committed = Math.max(pool.used(), pool.committed());
    return Calls.construct(
        thread,
        USAGE,
        "(JJJJ)V",
        initial,
        pool.used(),
        committed,
        pool.max() == UNDEFINED ? UNDEFINED : Math.max(committed, pool.max()));
  }
}
