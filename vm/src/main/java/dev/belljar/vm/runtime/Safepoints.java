package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Region;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Stops all of an isolate's threads but one, each at a point where its stack can be walked. */
public final class Safepoints {
  private static final int SPINS = 200;
  private static final long PAUSE_NANOS = 50_000;

  private final Threads threads;

  /** Held for as long as the threads are stopped. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile boolean requested;

  Safepoints(Threads threads) {
    this.threads = threads;
  }

  /** Returns once no other thread is running. They go on when the region is closed. */
  public Region stopOthers(GuestThread current) {
    if (lock.isHeldByCurrentThread()) return () -> {};
    current.running = false;
    lock.lock();
    current.running = true;
    requested = true;
    List<GuestThread> all = threads.all();
    for (GuestThread thread : all) if (thread != current) thread.limit = 0;
    for (GuestThread thread : all) {
      for (int tries = 0; thread != current && thread.running; tries++) {
        if (tries < SPINS) Thread.yield();
        else LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    return () -> {
      requested = false;
      lock.unlock();
    };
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
    // Each side writes its own flag and then reads the other's, so one of them sees the conflict.
    thread.running = true;
    while (requested && !lock.isHeldByCurrentThread()) {
      thread.running = false;
      lock.lock();
      lock.unlock();
      thread.running = true;
    }
  }
}
