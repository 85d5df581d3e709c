package dev.belljar.vm.explain;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.runtime.ThreadStatus;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A thread at one moment, copied to the host.
 *
 * @param isService whether it is one of those that every JVM has
 * @param frames the newest ones, newest first
 * @param awaited a lock or a class initialisation that it waits for, in words
 * @param ownerId the thread that has that, or zero
 */
public record ThreadSketch(
    int id,
    String name,
    boolean isService,
    ThreadStatus status,
    List<StackTraceElement> frames,
    @Nullable String awaited,
    int ownerId) {
  private static final int MAX_NAME = 200;
  private static final String SYNCHRONIZER =
      "java/util/concurrent/locks/AbstractOwnableSynchronizer";

  /** The thread must be the current one, or stopped. */
  public static ThreadSketch of(GuestThread thread, int maxFrames) {
    return of(thread, Hindrance.of(thread), maxFrames);
  }

  static ThreadSketch of(GuestThread thread, Hindrance hindrance, int maxFrames) {
    String awaited = null;
    int ownerId = hindrance.ownerId();
    if (hindrance.initializing() != null) {
      awaited = "the initialisation of " + hindrance.initializing();
    } else if (hindrance.monitor() != null) {
      awaited = "the monitor of a " + thread.classOf(hindrance.monitor().object());
    } else if (hindrance.status() == ThreadStatus.PARKED) {
      int blocker =
          JdkFields.reference(thread, thread.threadObject, "java/lang/Thread", "parkBlocker");
      int owner = JdkFields.reference(thread, blocker, SYNCHRONIZER, "exclusiveOwnerThread");
      if (owner != 0) {
        awaited = "a " + thread.classOf(blocker);
        ownerId = (int) thread.memory.getLong(Layout.address(owner) + thread.known().threadRunner);
      }
    }
    return new ThreadSketch(
        thread.id(),
        nameOf(thread),
        thread.isService,
        hindrance.status(),
        framesOf(thread, maxFrames),
        awaited,
        ownerId);
  }

  public static String nameOf(GuestThread thread) {
    int name = JdkFields.reference(thread, thread.threadObject, "java/lang/Thread", "name");
    return name == 0 ? "" : Strings.readStart(thread, name, MAX_NAME);
  }

  private static List<StackTraceElement> framesOf(GuestThread thread, int maxFrames) {
    List<StackTraceElement> frames = new ArrayList<>();
    StackCursor cursor = new StackCursor(thread);
    for (Position at = cursor.next(); at != null && frames.size() < maxFrames; at = cursor.next())
      if (!at.method().isHidden()) frames.add(Backtrace.elementOf(at));
    return List.copyOf(frames);
  }
}
