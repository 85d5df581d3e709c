package dev.belljar.vm.jdk.management;

import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.ThreadStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the cycles in the graph of which thread waits for which. */
final class Deadlocks {
  private Deadlocks() {}

  /**
   * The {@code Thread}s in a cycle and, as in HotSpot, those on the first path that leads into it.
   */
  static List<Handle> find(GuestThread thread, boolean withSynchronizers) {
    List<Handle> found = new ArrayList<>();
    try (var _ = thread.isolate().safepoints().stopOthers(thread)) {
      Set<GuestThread> visited = new HashSet<>();
      for (Handle start : ThreadLife.platformThreads(thread)) {
        List<GuestThread> path = new ArrayList<>();
        GuestThread next = ThreadLife.runnerOf(thread, start.ref());
        for (; next != null && visited.add(next); next = holdingUp(thread, next, withSynchronizers))
          path.add(next);
        if (next != null && path.contains(next))
          for (GuestThread each : path) found.add(thread.handle(each.threadObject));
      }
    }
    return found;
  }

  private static @Nullable GuestThread holdingUp(
      GuestThread thread, GuestThread waiter, boolean withSynchronizers) {
    AwaitedLock lock = AwaitedLock.of(thread, waiter);
    boolean counts =
        lock.isMonitor() ? waiter.waits.status() == ThreadStatus.BLOCKED : withSynchronizers;
    return counts ? ThreadLife.runnerOf(thread, lock.owner().ref()) : null;
  }
}
