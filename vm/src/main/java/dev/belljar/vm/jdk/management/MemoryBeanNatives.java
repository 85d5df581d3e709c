package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.guest.Console;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.options.LogTopic;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The beans of the memory, its pools and its collectors. The JDK keeps the beans, in the order of
 * our enums.
 */
@NativesOf({
  MemoryBeanNatives.MEMORY,
  MemoryBeanNatives.POOL,
  MemoryBeanNatives.MANAGER,
  "sun/management/GarbageCollectorImpl",
  "com/sun/management/internal/GcInfoBuilder"
})
final class MemoryBeanNatives {
  static final String MEMORY = "sun/management/MemoryImpl";
  static final String POOL = "sun/management/MemoryPoolImpl";
  static final String MANAGER = "sun/management/MemoryManagerImpl";
  private static final String POOL_BEAN = "java/lang/management/MemoryPoolMXBean";
  private static final String MANAGER_BEAN = "java/lang/management/MemoryManagerMXBean";
  private static final String GC_INFO =
      "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[L"
          + MemoryPool.USAGE
          + ";[L"
          + MemoryPool.USAGE
          + ";[Ljava/lang/Object;)V";

  /** In place of a threshold, says that a pool has none. */
  private static final long UNSUPPORTED = -1;

  private MemoryBeanNatives() {}

  static Handle poolBeans(GuestThread thread) {
    return thread.handle(
        (int) Calls.jdkStatic(thread, MEMORY, "getMemoryPools", "()[L" + POOL_BEAN + ";"));
  }

  static Handle managerBeans(GuestThread thread) {
    return thread.handle(
        (int) Calls.jdkStatic(thread, MEMORY, "getMemoryManagers", "()[L" + MANAGER_BEAN + ";"));
  }

  @Native(name = "getMemoryPools0")
  static Handle createPools(GuestThread thread) {
    PoolPeaks.of(thread.isolate());
    MemoryPool[] pools = MemoryPool.values();
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(POOL_BEAN),
        pools.length,
        i ->
            Calls.construct(
                    thread,
                    POOL,
                    "(Ljava/lang/String;ZJJ)V",
                    pools[i].label(thread.isolate()),
                    pools[i].isHeap(),
                    pools[i].isYoung() ? UNSUPPORTED : 0,
                    pools[i].isHeap() ? 0 : UNSUPPORTED)
                .ref());
  }

  @Native(name = "getMemoryManagers0")
  static Handle createManagers(GuestThread thread) {
    List<MemoryManager> managers = MemoryManager.allOf(thread.isolate());
    String collector =
        thread.isolate().modules().isAvailable("jdk.management")
            ? "com/sun/management/internal/GarbageCollectorExtImpl"
            : "sun/management/GarbageCollectorImpl";
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(MANAGER_BEAN),
        managers.size(),
        i ->
            Calls.construct(
                    thread,
                    managers.get(i) == MemoryManager.METASPACE ? MANAGER : collector,
                    "(Ljava/lang/String;)V",
                    managers.get(i).label(thread.isolate()))
                .ref());
  }

  @Native(name = "getMemoryPools0")
  static Handle poolsOf(GuestThread thread, Handle bean) {
    Isolate isolate = thread.isolate();
    MemoryManager manager = MemoryManager.of(bean, isolate);
    return select(
        thread, poolBeans(thread), each -> manager.manages(MemoryPool.of(each, isolate), isolate));
  }

  @Native(name = "getMemoryManagers0")
  static Handle managersOf(GuestThread thread, Handle bean) {
    Isolate isolate = thread.isolate();
    MemoryPool pool = MemoryPool.of(bean, isolate);
    return select(
        thread,
        managerBeans(thread),
        each -> MemoryManager.of(each, isolate).manages(pool, isolate));
  }

  private static Handle select(GuestThread thread, Handle beans, Predicate<Handle> wanted) {
    List<Handle> found = new ArrayList<>();
    for (int i = 0; i < beans.length(); i++) found.add(beans.objectElement(i));
    found.removeIf(wanted.negate());
    return Allocation.arrayOf(
        thread, beans.type().component(), found.size(), i -> found.get(i).ref());
  }

  @Native
  static Handle getMemoryUsage0(GuestThread thread, @Ref int self, boolean ofHeap) {
    Isolate isolate = thread.isolate();
    if (!ofHeap) return MemoryPool.METASPACE.toUsage(thread, MemoryPool.METASPACE.now(isolate));
    HeapUsage usage = isolate.heap().usage();
    long initial = isolate.options().heap().initialHeap();
    return MemoryPool.toUsage(
        thread,
        initial > 0 ? initial : isolate.heap().initialUsage().committed(),
        new Pool(usage.used(), usage.committed(), isolate.heap().max()));
  }

  @Native
  static void setVerboseGC(GuestThread thread, @Ref int self, boolean verbose) {
    Console.setLogged(thread.isolate(), LogTopic.GC, verbose);
  }

  @Native
  static Handle getUsage0(GuestThread thread, Handle bean) {
    MemoryPool pool = MemoryPool.of(bean, thread.isolate());
    return pool.toUsage(thread, pool.now(thread.isolate()));
  }

  @Native
  static Handle getPeakUsage0(GuestThread thread, Handle bean) {
    MemoryPool pool = MemoryPool.of(bean, thread.isolate());
    return pool.toUsage(thread, PoolPeaks.of(thread.isolate()).peakOf(pool));
  }

  @Native
  static void resetPeakUsage0(GuestThread thread, Handle bean) {
    PoolPeaks.of(thread.isolate()).reset(MemoryPool.of(bean, thread.isolate()));
  }

  /** As the last collection of this pool left it. */
  @Native
  static @Nullable Handle getCollectionUsage0(GuestThread thread, Handle bean) {
    Isolate isolate = thread.isolate();
    MemoryPool pool = MemoryPool.of(bean, thread.isolate());
    if (!pool.isHeap()) return null;
    PauseHistory history = isolate.heap().history();
    HeapUsage last = pool.isYoung() ? history.afterYoung() : history.afterOld();
    return pool.toUsage(
        thread, last == null ? new Pool(0, 0, pool.now(isolate).max()) : pool.in(last, isolate));
  }

  @Native
  static long getCollectionCount(GuestThread thread, Handle bean) {
    return MemoryManager.of(bean, thread.isolate()).totals(thread.isolate()).count();
  }

  @Native
  static long getCollectionTime(GuestThread thread, Handle bean) {
    return TimeUnit.NANOSECONDS.toMillis(
        MemoryManager.of(bean, thread.isolate()).totals(thread.isolate()).nanos());
  }

  /** HotSpot's collectors add one attribute to a {@code GcInfo}. */
  @Native
  static int getNumGcExtAttributes() {
    return 1;
  }

  @Native
  static void fillGcAttributeInfo(
      GuestThread thread,
      @Ref int builder,
      @Ref int bean,
      int count,
      Handle names,
      Handle types,
      Handle descriptions) {
    names.setElement(0, Strings.create(thread, "GcThreadCount"));
    types.setElement(0, 'I');
    descriptions.setElement(0, Strings.create(thread, "Number of GC threads"));
  }

  @Native
  static @Nullable Handle getLastGcInfo0(GuestThread thread, Handle builder, Handle bean) {
    PauseHistory.Totals totals = MemoryManager.of(bean, thread.isolate()).totals(thread.isolate());
    return totals.last() == null ? null : gcInfo(thread, builder, totals.count(), totals.last());
  }

  /** The id counts the collections of one kind, from 1. */
  static Handle gcInfo(GuestThread thread, Handle builder, long id, Pause pause) {
    long start = VmManagementNatives.uptimeAt(thread, pause.startNanos());
    long end = VmManagementNatives.uptimeAt(thread, pause.startNanos() + pause.durationNanos());
    Handle before = usages(thread, pause.before());
    Handle after = usages(thread, pause.after());
    Handle attributes =
        Allocation.arrayOf(
            thread,
            thread.known().object,
            1,
            _ -> Boxes.box(thread, Kind.INT, thread.isolate().heap().workers(pause.kind())));
    return Calls.construct(
        thread,
        "com/sun/management/GcInfo",
        GC_INFO,
        builder,
        id,
        start,
        end,
        before,
        after,
        attributes);
  }

  private static Handle usages(GuestThread thread, HeapUsage usage) {
    MemoryPool[] pools = MemoryPool.values();
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(MemoryPool.USAGE),
        pools.length,
        i -> pools[i].toUsage(thread, pools[i].in(usage, thread.isolate())).ref());
  }
}
