package dev.belljar.vm.debug;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The suspend counts of an isolate's threads. Its monitor guards them and the threads' epochs, and
 * nothing reaches a safepoint while holding it.
 */
final class Suspensions {
  /** A thread that is stuck in the VM for this long counts as suspended where it is. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final long PAUSE_NANOS = 200_000;

  private final DebugAgent agent;
  private final Isolate isolate;

  /** How often all threads have been suspended. A new thread starts with that count. */
  private int countOfAll;

  private volatile boolean isAnySuspended;

  Suspensions(DebugAgent agent, Isolate isolate) {
    this.agent = agent;
    this.isolate = isolate;
  }

  synchronized void follow(GuestThread guest) {
    if (guest.debugger != null) return;
    DebuggedThread thread = new DebuggedThread(agent, guest);
    guest.debugger = thread;
    setCount(thread, countOfAll);
  }

  /** Exempts a thread that has yet to start from all events and suspensions. */
  synchronized void ignore(GuestThread guest) {
    guest.debugger = null;
    guest.debugEpoch = 0;
  }

  List<DebuggedThread> threads() {
    List<DebuggedThread> threads = new ArrayList<>();
    for (GuestThread each : isolate.threads().all())
      if (each.debugger instanceof DebuggedThread thread) threads.add(thread);
    return threads;
  }

  boolean isAnySuspended() {
    return isAnySuspended;
  }

  synchronized int countOfAll() {
    return countOfAll;
  }

  /**
   * Adds to a count, which never falls below zero. A thread stops only some time later.
   *
   * @param only null for all threads
   */
  synchronized void add(@Nullable DebuggedThread only, int change) {
    if (only == null) countOfAll = Math.max(0, countOfAll + change);
    List<DebuggedThread> all = threads();
    for (DebuggedThread thread : only == null ? all : List.of(only))
      setCount(thread, Math.max(0, thread.suspendCount + change));
    isAnySuspended = all.stream().anyMatch(thread -> thread.suspendCount > 0);
    isolate.meter().setStopped(isAnySuspended);
  }

  void resumeForGood() {
    add(null, -Integer.MAX_VALUE);
  }

  private void setCount(DebuggedThread thread, int count) {
    boolean resumes = count == 0 && thread.suspendCount > 0;
    thread.suspendCount = count;
    if (resumes) thread.frameGeneration.incrementAndGet();
    update(thread);
    if (resumes) thread.guest.wake();
  }

  /** Tells a thread's code that something has changed. All its compiled frames deoptimise. */
  synchronized void update(DebuggedThread thread) {
    int sign = thread.review() ? Integer.MIN_VALUE : 0;
    thread.guest.debugEpoch = (thread.guest.debugEpoch + 1) & Integer.MAX_VALUE | sign;
    thread.guest.limit = 0;
  }

  /** Waits until each suspended thread is where it will stay. */
  void awaitHalts(GuestThread current) {
    long start = System.nanoTime();
    for (long pause = PAUSE_NANOS; !haveHalted(current); pause += pause / 4) {
      if (System.nanoTime() - start > PATIENCE_NANOS) return;
      current.sleep(pause);
    }
  }

  private boolean haveHalted(GuestThread current) {
    List<DebuggedThread> moving = threads();
    moving.removeIf(
        thread -> thread.guest == current || thread.suspendCount == 0 || thread.isHalted());
    if (moving.isEmpty()) return true;
    if (moving.stream().anyMatch(thread -> thread.guest.isRunning())) return false;
    try (var _ = isolate.collector().stopTheWorld(current)) {
      // A thread that has ended meanwhile has no stack to look at.
      moving.retainAll(new HashSet<>(threads()));
      return moving.stream().allMatch(thread -> thread.isHalted() || thread.isWaiting());
    }
  }

  /** Keeps one other thread, or all others, suspended until the region is closed. */
  Region holding(GuestThread current, @Nullable DebuggedThread only) {
    addToOthers(current, only, 1);
    awaitHalts(current);
    return () -> addToOthers(current, only, -1);
  }

  private synchronized void addToOthers(
      GuestThread current, @Nullable DebuggedThread only, int change) {
    DebuggedThread own = (DebuggedThread) current.debugger;
    int count = own == null ? 0 : own.suspendCount;
    add(only, change);
    if (own != null) add(own, count - own.suspendCount);
  }
}
