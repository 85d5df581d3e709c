package dev.belljar.vm.jdk.management;

import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Monitor;
import dev.belljar.vm.runtime.ThreadStatus;

/**
 * What a stopped thread is blocked on or waits for.
 *
 * @param object a monitor's object or the blocker of a park; null if there is none
 * @param owner the {@code Thread} that holds it, or null
 * @param isMonitor false for the blocker of a park
 */
record AwaitedLock(Handle object, Handle owner, boolean isMonitor) {
  static final String SYNCHRONIZER = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
  static final String OWNER_FIELD = "exclusiveOwnerThread";

  static AwaitedLock of(GuestThread thread, GuestThread target) {
    Monitor monitor = target.awaitedMonitor();
    if (monitor != null) {
      GuestThread owner = thread.isolate().threads().find(monitor.ownerId());
      return new AwaitedLock(
          thread.handle(monitor.object()),
          thread.handle(owner == null || owner == target ? 0 : owner.threadObject),
          true);
    }
    boolean parked =
        target.waits.status() == ThreadStatus.PARKED
            || target.waits.status() == ThreadStatus.TIMED_PARKED;
    Handle blocker =
        thread.handle(parked ? thread.handle(target.threadObject).getInt("parkBlocker") : 0);
    return new AwaitedLock(
        blocker,
        thread.handle(
            blocker.isInstanceOf(thread.jdkClass(SYNCHRONIZER)) ? blocker.getInt(OWNER_FIELD) : 0),
        false);
  }
}
