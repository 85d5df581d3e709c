package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Region;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Stops all of an isolate's threads but one, each at a point where its stack can be walked. */
public final class Safepoints {
  private static final int SPINS = 200;
  private static final long PAUSE_NANOS = 50_000;
  private static final long HELD_PAUSE_NANOS = 1_000_000;

  /**
   * Ending a thread's running alone stops the world, so none begins to for this long afterwards.
   */
  private static final long SHARING_NANOS = 10_000_000;

  /** With more threads, looking at them all would cost more than running alone saves. */
  private static final int FEW_THREADS = 16;

  private final Threads threads;

  /** Held for as long as the threads are stopped. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile boolean requested;

  /**
   * The thread that {@linkplain GuestThread#runsAlone runs alone}. No other runs until this is
   * null.
   */
  private final AtomicReference<@Nullable GuestThread> soleRunner = new AtomicReference<>();

  private volatile long nextSoleRunner = System.nanoTime();

  /** The threads that stay stopped after a stop has ended, and until when. */
  private volatile Set<GuestThread> held = Set.of();

  private volatile long heldUntil;

  Safepoints(Threads threads) {
    this.threads = threads;
  }

  /** Returns once no other thread is running. They go on when the region is closed. */
  public Region stopOthers(GuestThread current) {
    if (lock.isHeldByCurrentThread()) return () -> {};
    current.running = false;
    lock.lock();
    current.running = true;
    // While it waited, another thread may have begun to run alone, or have ended this one's doing
    // so.
    current.runsAlone = false;
    requested = true;
    List<GuestThread> all = threads.all();
    for (GuestThread thread : all) if (thread != current) thread.limit = 0;
    for (GuestThread thread : all) {
      for (int tries = 0; thread != current && thread.running; tries++) {
        if (tries < SPINS) Thread.yield();
        else LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    if (soleRunner.get() != current) soleRunner.set(null);
    current.runsAlone = soleRunner.get() == current;
    return () -> {
      requested = false;
      lock.unlock();
    };
  }

  /**
   * Keeps some threads from going on when this stop ends, and lets go of those that were held. The
   * current thread can run guest code meanwhile. That may wait for a held thread, so the hold ends
   * by itself after a time.
   */
  public void hold(GuestThread current, List<GuestThread> stopped, Duration time) {
    Set<GuestThread> others = new HashSet<>(stopped);
    others.remove(current);
    heldUntil = System.nanoTime() + time.toNanos();
    held = others;
  }

  /** Has no effect on a hold that has ended. */
  public void extendHold(Duration time) {
    long now = System.nanoTime();
    if (now - heldUntil < 0) heldUntil = now + time.toNanos();
  }

  private boolean isHeld(GuestThread thread) {
    return !held.isEmpty() && held.contains(thread) && System.nanoTime() - heldUntil < 0;
  }

  /** Whether the threads are stopped, or about to be. */
  public boolean isStopping() {
    return requested;
  }

  /** Whether the current thread has stopped the world. */
  public boolean hasStoppedOthers() {
    return lock.isHeldByCurrentThread();
  }

  /** Lets a thread run, after any stop that is under way. */
  void resume(GuestThread thread) {
    awaitEndOfStop(thread);
    GuestThread sole = soleRunner.get();
    thread.runsAlone = sole == thread;
    if (sole == null || sole == thread) return;
    stopOthers(thread).close();
    nextSoleRunner = System.nanoTime() + SHARING_NANOS;
  }

  /**
   * Lets the current thread {@linkplain GuestThread#runsAlone run alone}, if all others are
   * blocked.
   */
  void tryRunningAlone(GuestThread current) {
    if (current.runsAlone
        || threads.count() > FEW_THREADS
        || System.nanoTime() - nextSoleRunner < 0) return;
    // This writes the one flag and reads the others. A thread that resumes does the opposite.
    if (!soleRunner.compareAndSet(null, current)) return;
    boolean isAlone = true;
    for (GuestThread thread : threads.all()) isAlone &= thread == current || !thread.running;
    current.runsAlone = isAlone;
    if (isAlone) return;
    nextSoleRunner = System.nanoTime() + SHARING_NANOS;
    soleRunner.compareAndSet(current, null);
  }

  private void awaitEndOfStop(GuestThread thread) {
    // Each side writes its own flag and then reads the other's, so one of them sees the conflict.
    thread.running = true;
    while ((requested || isHeld(thread)) && !lock.isHeldByCurrentThread()) {
      thread.running = false;
      while (isHeld(thread)) LockSupport.parkNanos(HELD_PAUSE_NANOS);
      lock.lock();
      lock.unlock();
      thread.running = true;
    }
  }
}
