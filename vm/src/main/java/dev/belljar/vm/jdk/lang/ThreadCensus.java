package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import org.jspecify.annotations.Nullable;

/**
 * Counts an isolate's platform threads, for the wait at the end of a program and for management
 * beans.
 */
public final class ThreadCensus {
  private int live;
  private int daemons;
  private int peak;
  private long started;
  private @Nullable GuestThread waiter;

  private ThreadCensus() {}

  public static ThreadCensus of(Isolate isolate) {
    return isolate.attachment(ThreadCensus.class, ThreadCensus::new);
  }

  /** How a thread counts. */
  enum Role {
    USER,
    DAEMON,
    VIRTUAL
  }

  synchronized void add(Role role) {
    started++;
    peak = Math.max(peak, ++live);
    if (role == Role.DAEMON) daemons++;
  }

  synchronized void remove(Role role) {
    live--;
    if (role == Role.DAEMON) daemons--;
    if (waiter != null) waiter.wake();
  }

  /** Blocks until only daemons are left. */
  public void awaitNoNonDaemons(GuestThread thread) {
    while (mustWait(thread)) thread.sleep(0);
  }

  private synchronized boolean mustWait(GuestThread thread) {
    waiter = thread;
    return live > daemons;
  }

  public synchronized int live() {
    return live;
  }

  public synchronized int daemons() {
    return daemons;
  }

  public synchronized int peak() {
    return peak;
  }

  public synchronized long started() {
    return started;
  }

  public synchronized void resetPeak() {
    peak = live;
  }
}
