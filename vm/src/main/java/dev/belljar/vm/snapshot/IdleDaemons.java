package dev.belljar.vm.snapshot;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.List;

/**
 * An application's daemon threads that wait for work in a queue, as libraries' cleaners and the
 * workers of a pool do. Such a thread is dropped at a freeze, and starts its {@code run} method
 * again in each copy.
 */
final class IdleDaemons {
  private static final String CONDITION =
      "java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject";

  /** The guest may have linked a condition's waiters in a circle. */
  private static final int MAX_WAITERS = 1 << 16;

  private IdleDaemons() {}

  /** Whether a stopped thread is such a daemon. One with a timer to watch is not. */
  static boolean includes(GuestThread thread, GuestThread other) {
    Handle object = thread.handle(other.threadObject);
    Handle holder = object.getObject("holder");
    if (holder.isNull() || !holder.getBoolean("daemon") || other.permit.get()) return false;
    StackCursor frames = new StackCursor(other);
    Position top = frames.next();
    if (top == null || !(top.method().name().equals("park") || top.method().name().equals("wait0")))
      return false;
    for (Position frame = top;
        frame != null && frame.method().holder().isOfImage();
        frame = frames.next()) {
      if (frame.method().name().equals("awaitNanos")) return false;
      if (takesFromQueue(thread, object, frame.method())) return true;
    }
    return false;
  }

  private static boolean takesFromQueue(GuestThread thread, Handle object, VmMethod method) {
    return method.name().equals("take")
        ? method.holder().implementsInterface(thread.jdkClass("java/util/concurrent/BlockingQueue"))
            && !waiterOf(thread, object).isNull()
        : method.name().equals("remove")
            && method.holder().name().equals("java/lang/ref/ReferenceQueue");
  }

  /**
   * Until the region is closed, the workers of fork-join pools leave as soon as they are idle. A
   * pool makes new ones when it needs them.
   */
  static Region dismissForkJoinWorkers(GuestThread thread) {
    VmClass worker =
        thread.engine().image().findLoaded("java/util/concurrent/ForkJoinWorkerThread");
    List<Runnable> undoings = new ArrayList<>();
    for (GuestThread other : thread.isolate().threads().all()) {
      Handle object = thread.handle(other.threadObject);
      if (worker == null || !object.isInstanceOf(worker)) continue;
      Handle pool = object.getObject("pool");
      long keepAlive = pool.getLong("keepAlive");
      if (keepAlive == 0 || pool.call("isShutdown", "()Z") != 0) continue;
      pool.put("keepAlive", 0L);
      undoings.add(() -> pool.put("keepAlive", keepAlive));
      // A worker reads that field after a task. The main thread's run method does nothing.
      pool.call("execute", "(Ljava/lang/Runnable;)V", thread.handle(thread.threadObject));
    }
    return () -> undoings.forEach(Runnable::run);
  }

  /** Cancels its wait as a timeout would, so that no signal goes to the dropped thread. */
  static void rewind(GuestThread thread, Handle object) {
    Handle node = waiterOf(thread, object);
    if (!node.isNull()) node.put("status", 0);
    object.put("parkBlocker", 0);
  }

  /** The node by which a thread waits for a condition, or null. */
  private static Handle waiterOf(GuestThread thread, Handle object) {
    Handle blocker = object.getObject("parkBlocker");
    if (blocker.isNull() || blocker.type() != thread.jdkClass(CONDITION)) return thread.handle(0);
    Handle node = blocker.getObject("firstWaiter");
    for (int i = 0; i < MAX_WAITERS && !node.isNull(); i++, node.set(node.getInt("nextWaiter")))
      if (node.getInt("waiter") == object.ref() && node.getInt("status") != 0) return node;
    return thread.handle(0);
  }
}
