package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Tells the guest's listeners of collections and of crossed thresholds. A daemon thread does that,
 * from the first time that the guest asks for either.
 */
@NativesOf({MemoryBeanNatives.POOL, "com/sun/management/internal/GarbageCollectorExtImpl"})
final class Notifications {
  /** A guest whose listeners fall further behind than this misses collections. */
  private static final int BACKLOG = 1024;

  /**
   * @param pause null at the end of a concurrent cycle
   * @param id counts the pauses of one manager
   */
  private record Event(@Nullable Pause pause, long id, HeapUsage after) {
    boolean hasCollected(MemoryPool pool) {
      if (pause == null) return pool == MemoryPool.TENURED;
      if (pause.full() || pause.kind() == Pause.Kind.MIXED) return pool.isHeap();
      return pause.kind().isMinor() && pool.isYoung();
    }
  }

  private final Queue<Event> events = new ArrayBlockingQueue<>(BACKLOG);
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile @Nullable GuestThread notifier;

  private Notifications() {}

  /**
   * The JDK keeps thresholds, sensors and listeners in its beans, where they are read after each
   * collection.
   */
  @Native(
      name = {
        "setUsageThreshold0",
        "setCollectionThreshold0",
        "setPoolUsageSensor",
        "setPoolCollectionSensor",
        "setNotificationEnabled"
      })
  static void startNotifying(GuestThread thread) {
    Isolate isolate = thread.isolate();
    Notifications state = isolate.attachment(Notifications.class, Notifications::new);
    if (state.started.getAndSet(true)) return;
    ThreadLife.startService(thread, "Notification Thread", state::serve);
    PauseHistory history = isolate.heap().history();
    history.addListener(
        pause -> {
          long id = MemoryManager.of(pause, isolate).totals(isolate).count();
          state.post(new Event(pause, id, pause.after()));
        });
    history.addPhaseListener(
        phase -> {
          if (phase.completesCycle()) state.post(new Event(null, 0, isolate.heap().usage()));
        });
  }

  private void post(Event event) {
    GuestThread waiting = notifier;
    if (events.offer(event) && waiting != null) waiting.wake();
  }

  private void serve(GuestThread thread) {
    notifier = thread;
    while (!thread.isolate().hasEnded()) {
      Event event = events.poll();
      try (var _ = thread.scope()) {
        if (event == null) thread.sleep(0);
        else announce(thread, event);
      } catch (GuestException fromListener) {
        thread.takeException();
      }
    }
    throw new IsolateEndedError();
  }

  private static void announce(GuestThread thread, Event event) {
    Isolate isolate = thread.isolate();
    Handle pools = MemoryBeanNatives.poolBeans(thread);
    for (MemoryPool pool : MemoryPool.values()) {
      Handle bean = pools.objectElement(pool.ordinal());
      Pool usage = pool.in(event.after(), isolate);
      sense(
          thread,
          bean.getObject("usageSensor"),
          bean.getLong("usageThreshold"),
          pool,
          usage,
          false);
      if (event.hasCollected(pool))
        sense(
            thread,
            bean.getObject("gcSensor"),
            bean.getLong("collectionThreshold"),
            pool,
            usage,
            true);
    }
    Pause pause = event.pause();
    if (pause == null) return;
    MemoryManager manager = MemoryManager.of(pause, isolate);
    int index = MemoryManager.allOf(isolate).indexOf(manager);
    Handle collector = MemoryBeanNatives.managerBeans(thread).objectElement(index);
    if ((int) collector.call("hasListeners", "()Z") == 0) return;
    Handle builder =
        collector.callObject("getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;");
    collector.call(
        "createGCNotification",
        "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
        System.currentTimeMillis(),
        manager.label(isolate),
        manager.action(),
        pause.cause().label(),
        MemoryBeanNatives.gcInfo(thread, builder, event.id(), pause));
  }

  /**
   * A usage threshold fires when it is crossed, and a collection threshold each time that it is
   * exceeded.
   */
  private static void sense(
      GuestThread thread,
      Handle sensor,
      long threshold,
      MemoryPool pool,
      Pool usage,
      boolean repeats) {
    boolean exceeded = threshold > 0 && usage.used() >= threshold;
    boolean on = sensor.getBoolean("on");
    if (exceeded && (repeats || !on))
      sensor.call("trigger", "(IL" + MemoryPool.USAGE + ";)V", 1, pool.toUsage(thread, usage));
    else if (!exceeded && on) sensor.call("clear", "()V");
  }
}
