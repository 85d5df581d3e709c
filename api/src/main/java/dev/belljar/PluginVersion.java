package dev.belljar;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** One version of a plugin, behind a gate that counts the calls that are in it. */
final class PluginVersion<T> implements Supervisor.Version {
  private enum Gate {
    OPEN,
    HELD,
    SHUT
  }

  private final Isolate isolate;
  private final T plugin;
  private final Duration drainTime;
  private Gate gate = Gate.OPEN;
  private int calls;

  PluginVersion(Isolate isolate, T plugin, Duration drainTime) {
    this.isolate = isolate;
    this.plugin = plugin;
    this.drainTime = drainTime;
  }

  @Override
  public Isolate isolate() {
    return isolate;
  }

  T plugin() {
    return plugin;
  }

  /** Waits while calls are held. Returns false if this version takes no more. */
  synchronized boolean enter() throws InterruptedException {
    while (gate == Gate.HELD) wait();
    if (gate == Gate.SHUT) return false;
    calls++;
    return true;
  }

  synchronized void leave() {
    if (--calls == 0 && gate != Gate.OPEN) notifyAll();
  }

  /** Makes new calls wait, and waits for the running ones until the drain time is up. */
  synchronized void hold() throws InterruptedException {
    gate = Gate.HELD;
    awaitIdle();
  }

  /** Ends a hold. The calls that waited either come in, or look for the next version. */
  synchronized void release(boolean replaced) {
    gate = replaced ? Gate.SHUT : Gate.OPEN;
    notifyAll();
  }

  @Override
  public synchronized boolean drain(boolean last) throws InterruptedException {
    release(true);
    awaitIdle();
    return calls == 0;
  }

  private void awaitIdle() throws InterruptedException {
    long start = System.nanoTime();
    long allowed = TimeUnit.NANOSECONDS.convert(drainTime);
    for (long left = allowed; calls > 0 && left > 0; left = allowed - (System.nanoTime() - start))
      TimeUnit.NANOSECONDS.timedWait(this, left);
  }
}
