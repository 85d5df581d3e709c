package dev.belljar.vm.jdk.management;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.jdk.lang.StackTraces;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.runtime.ThreadStatus;
import dev.belljar.vm.runtime.WaitStatistics;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * One thread's state as it was at a safepoint, from which a {@code ThreadInfo} can be made
 * afterwards.
 */
final class ThreadDump {
  static final String INFO = "java/lang/management/ThreadInfo";
  static final String SNAPSHOT = "jdk/internal/vm/ThreadSnapshot";
  private static final String CONSTRUCTOR =
      "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
  private static final long NOT_MONITORED = -1;

  /** The bit of the state that says the thread is in a native method. */
  private static final int IN_NATIVE = 0x400000;

  // The ordinals of ThreadSnapshot.BlockerLockType.
  private static final int PARK_BLOCKER = 0;
  private static final int WAITING_TO_LOCK = 1;
  private static final int WAITING_ON = 2;

  private record HeldMonitor(Handle object, int depth) {}

  private final Handle object;
  private final int state;
  private final boolean blocked;
  private final AwaitedLock awaited;
  private final long blockedCount;
  private final long blockedMillis;
  private final long waitedCount;
  private final long waitedMillis;
  private final List<Position> frames;
  private final List<HeldMonitor> monitors = new ArrayList<>();
  private final List<Handle> synchronizers = new ArrayList<>();

  private ThreadDump(GuestThread thread, GuestThread target, int maxDepth) {
    WaitStatistics waits = target.waits;
    boolean timed = Settings.of(thread).contentionMonitoring;
    long now = System.nanoTime();
    object = thread.handle(target.threadObject);
    frames = StackTraces.framesOf(target, maxDepth, true);
    Position top = new StackCursor(target).next();
    boolean inNative =
        target != thread
            && waits.status() == ThreadStatus.RUNNABLE
            && top != null
            && top.method().isNative();
    state = object.getObject("holder").getInt("threadStatus") | (inNative ? IN_NATIVE : 0);
    blocked = waits.status() == ThreadStatus.BLOCKED;
    awaited = AwaitedLock.of(thread, target);
    blockedCount = waits.blockedCount();
    waitedCount = waits.waitedCount();
    blockedMillis = timed ? TimeUnit.NANOSECONDS.toMillis(waits.blockedNanos(now)) : NOT_MONITORED;
    waitedMillis = timed ? TimeUnit.NANOSECONDS.toMillis(waits.waitedNanos(now)) : NOT_MONITORED;
  }

  /** Dumps one thread with its monitors. Null if it is not alive. */
  static @Nullable ThreadDump of(GuestThread thread, Handle object) {
    try (var _ = thread.isolate().safepoints().stopOthers(thread)) {
      GuestThread target = ThreadLife.runnerOf(thread, object.ref());
      if (target == null) return null;
      ThreadDump dump = new ThreadDump(thread, target, Integer.MAX_VALUE);
      dump.findMonitors(thread, target);
      return dump;
    }
  }

  /** Dumps the platform threads, by thread id. */
  static Map<Long, ThreadDump> ofAll(
      GuestThread thread, int maxDepth, boolean withMonitors, boolean withSynchronizers) {
    Map<Long, ThreadDump> dumps = new LinkedHashMap<>();
    try (var _ = thread.isolate().safepoints().stopOthers(thread)) {
      for (Handle each : ThreadLife.platformThreads(thread)) {
        GuestThread target = ThreadLife.runnerOf(thread, each.ref());
        if (target == null) continue;
        ThreadDump dump = new ThreadDump(thread, target, maxDepth);
        if (withMonitors) dump.findMonitors(thread, target);
        dumps.put(each.getLong("tid"), dump);
      }
      if (withSynchronizers) findSynchronizers(thread, dumps);
    }
    return dumps;
  }

  /**
   * Frames keep no list of their locks, but a method must keep a reference to unlock with. So a
   * held lock is put down to the oldest frame that refers to it and whose code locks anything.
   */
  private void findMonitors(GuestThread thread, GuestThread target) {
    Map<Integer, Integer> depths = new LinkedHashMap<>();
    StackCursor cursor = new StackCursor(target);
    int depth = 0;
    for (Position frame = cursor.next(); frame != null; frame = cursor.next()) {

      if (takesLocks(frame.method())) {
        for (int reference : cursor.references())
          if (reference != 0 && Monitors.isHeld(target, reference)) depths.put(reference, depth);
      }
      depth++;
    }
    depths.forEach(
        (reference, at) -> {
          if (at < frames.size()) monitors.add(new HeldMonitor(thread.handle(reference), at));
        });
    monitors.sort(Comparator.comparingInt(HeldMonitor::depth));
  }

  private static boolean takesLocks(VmMethod method) {
    if (method.isNative()) return false;
    MethodBody body = method.body();
    for (int pc = 0; pc < body.length(); pc++)
      if (body.opcode(pc) == Opcodes.MONITORENTER) return true;
    return false;
  }

  private static void findSynchronizers(GuestThread thread, Map<Long, ThreadDump> dumps) {
    VmClass type = thread.jdkClass(AwaitedLock.SYNCHRONIZER);
    int ownerOffset = type.field(AwaitedLock.OWNER_FIELD).offset();
    Map<Integer, ThreadDump> byObject = new HashMap<>();
    for (ThreadDump dump : dumps.values()) byObject.put(dump.object.ref(), dump);
    thread
        .isolate()
        .heap()
        .forEachObject(
            reference -> {
              if (!thread.classOf(reference).isSubtypeOf(type)) return;
              ThreadDump owner =
                  byObject.get(thread.memory.getInt(Layout.address(reference) + ownerOffset));
              if (owner != null) owner.synchronizers.add(thread.handle(reference));
            });
  }

  Handle toInfo(GuestThread thread) {
    Handle trace = StackTraces.elements(thread, frames);
    Handle locked =
        Allocation.arrayOf(
            thread, thread.known().object, monitors.size(), i -> monitors.get(i).object().ref());
    Handle depths = thread.handle(Allocation.array(thread, Kind.INT, monitors.size()));
    for (int i = 0; i < monitors.size(); i++) depths.setElement(i, monitors.get(i).depth());
    Handle owned =
        Allocation.arrayOf(
            thread, thread.known().object, synchronizers.size(), i -> synchronizers.get(i).ref());
    return Calls.construct(
        thread,
        INFO,
        CONSTRUCTOR,
        object,
        state,
        awaited.object(),
        awaited.owner(),
        blockedCount,
        blockedMillis,
        waitedCount,
        waitedMillis,
        trace,
        locked,
        depths,
        owned);
  }

  Handle toSnapshot(GuestThread thread) {
    Handle snapshot = Calls.construct(thread, SNAPSHOT, "()V");
    snapshot.put("name", object.getObject("name"));
    snapshot.put("threadStatus", state & ~IN_NATIVE);
    snapshot.put("stackTrace", StackTraces.elements(thread, frames));
    snapshot.put("blockerObject", awaited.object());
    snapshot.put(
        "blockerTypeOrdinal",
        !awaited.isMonitor() ? PARK_BLOCKER : blocked ? WAITING_TO_LOCK : WAITING_ON);
    String lockClass = SNAPSHOT + "$ThreadLock";
    snapshot.put(
        "locks",
        Allocation.arrayOf(
            thread,
            thread.jdkClass(lockClass),
            monitors.size(),
            i -> {
              Handle lock = Calls.construct(thread, lockClass, "()V");
              lock.put("depth", monitors.get(i).depth());
              lock.put("obj", monitors.get(i).object());
              return lock.ref();
            }));
    return snapshot;
  }
}
