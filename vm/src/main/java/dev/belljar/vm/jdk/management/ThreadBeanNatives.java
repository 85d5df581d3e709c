package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.jdk.lang.ThreadCensus;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * {@code ThreadMXBean}. An id is the guest's {@code Thread.threadId}, and zero stands for the
 * caller.
 */
@NativesOf({"sun/management/ThreadImpl", ThreadDump.SNAPSHOT})
final class ThreadBeanNatives {
  private static final long NO_SUCH_THREAD = -1;

  private ThreadBeanNatives() {}

  @Native
  static Handle getThreads(GuestThread thread) {
    return arrayOf(thread, ThreadLife.platformThreads(thread));
  }

  @Native
  static void getThreadInfo1(GuestThread thread, Handle ids, int maxDepth, Handle infos) {
    Map<Long, ThreadDump> dumps =
        ThreadDump.ofAll(thread, maxDepth < 0 ? Integer.MAX_VALUE : maxDepth, false, false);
    for (int i = 0; i < ids.length(); i++) {
      try (var _ = thread.scope()) {
        infos.setElement(i, infoOf(thread, dumps, ids.element(i)));
      }
    }
  }

  /** Null ids stand for all threads. */
  @Native
  static Handle dumpThreads0(
      GuestThread thread, Handle ids, boolean monitors, boolean synchronizers, int maxDepth) {
    Map<Long, ThreadDump> dumps = ThreadDump.ofAll(thread, maxDepth, monitors, synchronizers);
    List<Long> all = new ArrayList<>(dumps.keySet());
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(ThreadDump.INFO),
        ids.isNull() ? all.size() : ids.length(),
        i -> infoOf(thread, dumps, ids.isNull() ? all.get(i) : ids.element(i)));
  }

  /** For {@code HotSpotDiagnosticMXBean.dumpThreads}, which takes virtual threads too. */
  @Native(name = "create")
  static @Nullable Handle snapshot(GuestThread thread, Handle target) {
    ThreadDump dump = ThreadDump.of(thread, target);
    return dump == null ? null : dump.toSnapshot(thread);
  }

  private static @Ref int infoOf(GuestThread thread, Map<Long, ThreadDump> dumps, long id) {
    thread.poll();
    ThreadDump dump = dumps.get(id);
    return dump == null ? 0 : dump.toInfo(thread).ref();
  }

  @Native
  static @Nullable Handle findMonitorDeadlockedThreads0(GuestThread thread) {
    return deadlocked(thread, false);
  }

  @Native
  static @Nullable Handle findDeadlockedThreads0(GuestThread thread) {
    return deadlocked(thread, true);
  }

  private static @Nullable Handle deadlocked(GuestThread thread, boolean withSynchronizers) {
    List<Handle> threads = Deadlocks.find(thread, withSynchronizers);
    return threads.isEmpty() ? null : arrayOf(thread, threads);
  }

  private static Handle arrayOf(GuestThread thread, List<Handle> threads) {
    return Allocation.arrayOf(
        thread, thread.known().thread, threads.size(), i -> threads.get(i).ref());
  }

  @Native
  static long getThreadTotalCpuTime0(GuestThread thread, long id) {
    return measure(thread, id, ThreadBeanNatives::cpuTime);
  }

  @Native
  static void getThreadTotalCpuTime1(GuestThread thread, Handle ids, Handle results) {
    measureEach(thread, ids, results, ThreadBeanNatives::cpuTime);
  }

  @Native
  static long getThreadUserCpuTime0(GuestThread thread, long id) {
    return measure(thread, id, ThreadBeanNatives::userTime);
  }

  @Native
  static void getThreadUserCpuTime1(GuestThread thread, Handle ids, Handle results) {
    measureEach(thread, ids, results, ThreadBeanNatives::userTime);
  }

  @Native
  static long getThreadAllocatedMemory0(GuestThread thread, long id) {
    return measure(thread, id, GuestThread::allocatedBytes);
  }

  @Native
  static void getThreadAllocatedMemory1(GuestThread thread, Handle ids, Handle results) {
    measureEach(thread, ids, results, GuestThread::allocatedBytes);
  }

  @Native
  static long getTotalThreadAllocatedMemory(GuestThread thread) {
    return thread.isolate().threads().allocatedBytes();
  }

  private static long cpuTime(GuestThread target) {
    Thread host = target.hostThread();
    return host == null
        ? 0
        : Math.max(0, ManagementFactory.getThreadMXBean().getThreadCpuTime(host.threadId()));
  }

  private static long userTime(GuestThread target) {
    Thread host = target.hostThread();
    return host == null
        ? 0
        : Math.max(0, ManagementFactory.getThreadMXBean().getThreadUserTime(host.threadId()));
  }

  private static long measure(GuestThread thread, long id, ToLongFunction<GuestThread> figure) {
    GuestThread target = id == 0 ? thread : find(thread, id);
    return target == null ? NO_SUCH_THREAD : figure.applyAsLong(target);
  }

  private static void measureEach(
      GuestThread thread, Handle ids, Handle results, ToLongFunction<GuestThread> figure) {
    for (int i = 0; i < ids.length(); i++) {
      results.setElement(i, measure(thread, ids.element(i), figure));
      thread.poll();
    }
  }

  private static @Nullable GuestThread find(GuestThread thread, long id) {
    try (var _ = thread.scope()) {
      for (Handle each : ThreadLife.platformThreads(thread))
        if (each.getLong("tid") == id) return ThreadLife.runnerOf(thread, each.ref());
      return null;
    }
  }

  @Native
  static void setThreadCpuTimeEnabled0(GuestThread thread, boolean enabled) {
    Settings.of(thread).cpuTime = enabled;
  }

  @Native
  static void setThreadAllocatedMemoryEnabled0(GuestThread thread, boolean enabled) {
    Settings.of(thread).allocatedMemory = enabled;
  }

  @Native
  static void setThreadContentionMonitoringEnabled0(GuestThread thread, boolean enabled) {
    Settings.of(thread).contentionMonitoring = enabled;
  }

  @Native
  static void resetPeakThreadCount0(GuestThread thread) {
    ThreadCensus.of(thread.isolate()).resetPeak();
  }

  /** Here zero stands for all threads. */
  @Native
  static void resetContentionTimes0(GuestThread thread, long id) {
    try (var _ = thread.isolate().safepoints().stopOthers(thread)) {
      GuestThread target = find(thread, id);
      for (GuestThread each : thread.isolate().threads().all())
        if (id == 0 || each == target) each.waits.resetTimes();
    }
  }
}
