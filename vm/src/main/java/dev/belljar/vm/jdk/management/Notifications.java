package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause;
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

  private record Event(Pause pause, long id) {}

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
    isolate
        .heap()
        .history()
        .addListener(
            pause -> state.post(new Event(pause, MemoryManager.of(pause).totals(isolate).count())));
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
    Pause pause = event.pause();
    MemoryManager manager = MemoryManager.of(pause);
    Handle pools = MemoryBeanNatives.poolBeans(thread);
    for (MemoryPool pool : MemoryPool.values()) {
      Handle bean = pools.objectElement(pool.ordinal());
      Pool usage = pool.in(pause.after(), thread.isolate());
      sense(
          thread,
          bean.getObject("usageSensor"),
          bean.getLong("usageThreshold"),
          pool,
          usage,
          false);
      if (manager.manages(pool))
        sense(
            thread,
            bean.getObject("gcSensor"),
            bean.getLong("collectionThreshold"),
            pool,
            usage,
            true);
    }
    Handle collector = MemoryBeanNatives.managerBeans(thread).objectElement(manager.ordinal());
    if ((int) collector.call("hasListeners", "()Z") == 0) return;
    Handle builder =
        collector.callObject("getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;");
    collector.call(
        "createGCNotification",
        "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
        System.currentTimeMillis(),
        manager.label,
        pause.full() ? "end of major GC" : "end of minor GC",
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
