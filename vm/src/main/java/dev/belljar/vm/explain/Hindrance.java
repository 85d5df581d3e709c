package dev.belljar.vm.explain;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Monitor;
import dev.belljar.vm.runtime.ThreadStatus;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a thread from going on, as far as the host's own records tell. Any thread may take one
 * at any time, since that reads no guest memory.
 *
 * @param monitor one that the thread waits to enter
 * @param initializing a class whose initialisation it waits for
 * @param ownerId the thread that has either, or zero
 */
record Hindrance(
    ThreadStatus status, @Nullable Monitor monitor, @Nullable VmClass initializing, int ownerId) {
  static Hindrance of(GuestThread thread) {
    ThreadStatus status = thread.waits.status();
    VmClass type = thread.awaitedClass;
    if (type != null)
      return new Hindrance(
          status, null, type, thread.isolate().initialization().initializerId(type));
    Monitor monitor = status == ThreadStatus.BLOCKED ? thread.awaitedMonitor : null;
    return new Hindrance(status, monitor, null, monitor == null ? 0 : monitor.ownerId());
  }
}
