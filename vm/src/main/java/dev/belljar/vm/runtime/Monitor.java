package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Ref;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import org.jspecify.annotations.Nullable;

/**
 * An inflated lock. The synchronizer's state is the owner's id, not a host thread, so that a
 * contender can inflate a lock on its owner's behalf.
 */
@SuppressWarnings("serial")
public final class Monitor extends AbstractQueuedSynchronizer {
  private static final int SPINS = 64;

  /** Weak, and updated by the collector. */
  @Ref int object;

  final AtomicInteger hash;

  // Only the owner uses these two.
  private int extraHolds;
  private final Deque<Waiter> waiters = new ArrayDeque<>(0);

  /** The scheduled threads that wait to enter. Only the thread that has the turn uses this. */
  private @Nullable List<GuestThread> contenders;

  private static final class Waiter {
    final GuestThread thread;
    volatile boolean notified;

    Waiter(GuestThread thread) {
      this.thread = thread;
    }
  }

  Monitor(@Ref int object, int ownerId, int extraHolds, int hash) {
    this.object = object;
    this.hash = new AtomicInteger(hash);
    this.extraHolds = extraHolds;
    setState(ownerId);
  }

  public @Ref int object() {
    return object;
  }

  /** Zero if there is no owner. */
  public int ownerId() {
    return getState();
  }

  /** How often the owner has entered. The owner must not be running. */
  public int entryCount() {
    return getState() == 0 ? 0 : 1 + extraHolds;
  }

  boolean tryEnter(int threadId) {
    if (getState() != threadId) return tryAcquire(threadId);
    extraHolds++;
    return true;
  }

  void enter(GuestThread thread) {
    for (int i = 0; i < SPINS; i++) {
      if (tryEnter(thread.id())) return;
      Thread.onSpinWait();
    }
    thread.awaitedMonitor = this;
    ThreadStatus.BLOCKED.applyTo(thread);
    while (thread.isScheduled() && !tryAcquire(thread.id())) {
      if (contenders == null) contenders = new ArrayList<>();
      contenders.add(thread);
      thread.sleep(0);
    }
    while (getState() != thread.id()) {
      try (var _ = thread.blocking()) {
        acquireInterruptibly(thread.id());
      } catch (InterruptedException e) {
        thread.noteInterrupt();
        thread.poll();
      }
    }
    thread.awaitedMonitor = null;
    ThreadStatus.RUNNABLE.applyTo(thread);
  }

  boolean tryExit(int threadId) {
    if (getState() != threadId) return false;
    if (extraHolds > 0) extraHolds--;
    else release(0);
    return true;
  }

  /**
   * The owner lets go of all its holds until it is notified, then takes them again. Returns whether
   * the time ran out first.
   */
  boolean await(GuestThread thread, long nanos) {
    Waiting.throwIfInterrupted(thread, null);
    Waiter waiter = new Waiter(thread);
    waiters.add(waiter);
    int holds = extraHolds;
    extraHolds = 0;
    thread.awaitedMonitor = this;
    release(0);
    Waiting.until(
        thread,
        () -> waiter.notified,
        nanos,
        nanos == Waiting.FOREVER ? ThreadStatus.WAITING : ThreadStatus.TIMED_WAITING);
    enter(thread);
    thread.awaitedMonitor = null;
    extraHolds = holds;
    // A notification wins over an interrupt, so that it is not lost (JLS 17.2.4).
    if (waiter.notified) return false;
    waiters.remove(waiter);
    Waiting.throwIfInterrupted(thread, null);
    return true;
  }

  void wake(boolean all) {
    do {
      Waiter waiter = waiters.poll();
      if (waiter == null) return;
      waiter.notified = true;
      waiter.thread.wake();
    } while (all);
  }

  @Override
  protected boolean tryAcquire(int threadId) {
    return getState() == 0 && compareAndSetState(0, threadId);
  }

  @Override
  protected boolean tryRelease(int unused) {
    setState(0);
    if (contenders != null) {
      contenders.forEach(GuestThread::wake);
      contenders = null;
    }
    return true;
  }
}
