package dev.belljar.vm.snapshot;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.stack.StackCursor;

/**
 * The JDK's threads that only wait for the collector: the reference handler, the finalizer and
 * those of cleaners. An idle one has no state, so it can be dropped and later started again.
 */
final class Services {
  private static final String HANDLER = "java/lang/ref/Reference$ReferenceHandler";
  private static final String FINALIZER = "java/lang/ref/Finalizer$FinalizerThread";

  private Services() {}

  static boolean isService(GuestThread thread, Handle object) {
    if (object.type() == thread.jdkClass(HANDLER) || object.type() == thread.jdkClass(FINALIZER))
      return true;
    Handle holder = object.getObject("holder");
    return !holder.isNull()
        && holder.getObject("task").isInstanceOf(thread.jdkClass("jdk/internal/ref/CleanerImpl"));
  }

  /** Whether a stopped service thread is waiting for work, and has been given none. */
  static boolean isIdle(GuestThread thread, GuestThread service) {
    Handle object = thread.handle(service.threadObject);
    StackCursor frames = new StackCursor(service);
    Position top = frames.next();
    if (top == null) return false;
    if (object.type() == thread.jdkClass(HANDLER))
      return top.method().name().equals("waitForReferencePendingList")
          && thread.isolate().heap().pendingReferences() == 0;
    Handle queue =
        object.type() == thread.jdkClass(FINALIZER)
            ? JdkStatics.object(thread, "java/lang/ref/Finalizer", "queue")
            : object.getObject("holder").getObject("task").getObject("queue");
    if (!top.method().name().equals("wait0") || !queue.getObject("head").isNull()) return false;
    // A cleaning action may wait too, but not from within the queue.
    for (Position frame = top; frame != null; frame = frames.next()) {
      String holder = frame.method().holder().name();
      if (!holder.equals("java/lang/Object")) return holder.equals("java/lang/ref/ReferenceQueue");
    }
    return false;
  }

  /** Lets its {@code run} method be entered once more. */
  static void rewind(GuestThread thread, Handle object) {
    if (object.type() == thread.jdkClass(FINALIZER)) object.put("running", false);
    if (object.type() == thread.jdkClass("jdk/internal/misc/InnocuousThread"))
      object.put("hasRun", false);
  }
}
