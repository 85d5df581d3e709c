// unrepeatable: management beans
// stress: 1000
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;

/** Thread dumps, deadlock detection and per-thread figures. */
public class ThreadBeans {
  static final com.sun.management.ThreadMXBean BEAN =
      (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
  static volatile Object sink;

  public static void main(String[] args) throws Exception {
    figures();
    System.out.println("no deadlock yet: " + Arrays.toString(BEAN.findDeadlockedThreads()));
    monitorDeadlock();
    lockDeadlock();
  }

  static void figures() throws Exception {
    long allocated = BEAN.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 1000; i++) sink = new byte[1000];
    sink = new byte[8_000_000];
    System.out.println(
        "megabytes allocated: " + (BEAN.getCurrentThreadAllocatedBytes() - allocated) / 1_000_000);
    System.out.println("has used the processor: " + (BEAN.getCurrentThreadCpuTime() > 0));
    System.out.println(
        "unknown thread: " + BEAN.getThreadCpuTime(1 << 30) + " " + BEAN.getThreadInfo(1 << 30));

    long self = Thread.currentThread().threadId();
    System.out.println("untimed: " + BEAN.getThreadInfo(self).getWaitedTime());
    BEAN.setThreadContentionMonitoringEnabled(true);
    long waits = BEAN.getThreadInfo(self).getWaitedCount();
    Thread.sleep(20);
    System.out.println("waits: " + (BEAN.getThreadInfo(self).getWaitedCount() - waits));
    System.out.println("timed: " + (BEAN.getThreadInfo(self).getWaitedTime() >= 19));

    long started = BEAN.getTotalStartedThreadCount();
    Thread.ofPlatform().start(() -> {}).join();
    System.out.println("started: " + (BEAN.getTotalStartedThreadCount() - started));
    System.out.println(
        "counts in order: "
            + (BEAN.getPeakThreadCount() >= BEAN.getThreadCount()
                && BEAN.getThreadCount() > BEAN.getDaemonThreadCount()));
  }

  static void monitorDeadlock() throws Exception {
    Object left = new StringBuilder();
    Object right = new int[0];
    CyclicBarrier bothHoldOne = new CyclicBarrier(2);
    Thread first = start("first", () -> lockBoth(left, right, bothHoldOne));
    Thread second = start("second", () -> lockBoth(right, left, bothHoldOne));
    while (first.getState() != Thread.State.BLOCKED || second.getState() != Thread.State.BLOCKED)
      Thread.sleep(1);
    awaitAndDescribe(2);
  }

  static void lockBoth(Object outer, Object inner, CyclicBarrier barrier) {
    synchronized (outer) {
      await(barrier);
      lock(inner);
    }
  }

  static void lock(Object object) {
    synchronized (object) {
      System.out.println("not deadlocked");
    }
  }

  static void lockDeadlock() throws Exception {
    ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock()};
    CyclicBarrier bothHoldOne = new CyclicBarrier(2);
    for (int i = 0; i < 2; i++) {
      int own = i;
      start(
          "parked " + i,
          () -> {
            locks[own].lock();
            await(bothHoldOne);
            locks[1 - own].lock();
          });
    }
    awaitAndDescribe(4);
    System.out.println("on monitors alone: " + BEAN.findMonitorDeadlockedThreads().length);
  }

  static void awaitAndDescribe(int count) throws InterruptedException {
    long[] ids;
    while ((ids = BEAN.findDeadlockedThreads()) == null || ids.length < count) Thread.sleep(1);
    Arrays.sort(ids);
    for (ThreadInfo info : BEAN.getThreadInfo(ids, true, true)) {
      System.out.println(
          info.getThreadName()
              + " is "
              + info.getThreadState()
              + " in "
              + info.getStackTrace()[0].getMethodName()
              + " on "
              + info.getLockInfo().getClassName()
              + " of "
              + info.getLockOwnerName()
              + ", and owns "
              + info.getLockedSynchronizers().length);
      for (MonitorInfo held : info.getLockedMonitors())
        System.out.println(
            "  locked "
                + held.getClassName()
                + " in "
                + held.getLockedStackFrame().getMethodName());
    }
  }

  static Thread start(String name, Runnable body) {
    return Thread.ofPlatform().name(name).daemon().start(body);
  }

  static void await(CyclicBarrier barrier) {
    try {
      barrier.await();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
