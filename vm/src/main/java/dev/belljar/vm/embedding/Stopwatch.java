package dev.belljar.vm.embedding;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Watchdog;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Adds up CPU time over stretches of work, its laps. One thread at a time starts and stops it, and
 * any may read it.
 *
 * <p>Reading a thread's CPU clock is a system call, which costs more than a short call of a guest.
 * So for a moment after each reading, the clock is taken to advance as the wall clock does. That is
 * wrong only if the thread lost its processor within the moment, and by no more than the moment.
 */
final class Stopwatch {
  private static final long MOMENT_NANOS = 50_000;

  private static final long CARRIER =
      Raw.UNSAFE.objectFieldOffset(
          Thread.ofVirtual().unstarted(() -> {}).getClass(), "carrierThread");

  /**
   * @param platform the thread whose clock counts
   * @param start that clock at the start
   */
  private record Lap(Thread platform, long start) {}

  private final AtomicLong total = new AtomicLong();
  private final AtomicReference<@Nullable Lap> lap = new AtomicReference<>();

  // The last real reading: whose clock it was, what it showed, and when.
  private @Nullable Thread lastThread;
  private long lastClock;
  private long lastTime;

  /** A virtual thread has no clock, so it must stop the watch before it leaves its carrier. */
  void start() {
    Thread current = Thread.currentThread();
    Thread platform =
        current.isVirtual() ? (Thread) Raw.UNSAFE.getReference(current, CARRIER) : current;
    lap.setRelease(new Lap(platform, clockOf(platform)));
  }

  /** Returns whether it was running. */
  boolean stop() {
    Lap ending = lap.getPlain();
    if (ending == null) return false;
    long used = Math.max(0, clockOf(ending.platform) - ending.start);
    lap.setRelease(null);
    total.setRelease(total.getPlain() + used);
    return true;
  }

  /** Runs a stopped watch until the region is closed. */
  Region running() {
    start();
    return this::stop;
  }

  /** Stops the watch until the region is closed. */
  Region paused() {
    return stop() ? this::start : Region.NONE;
  }

  /** Nanoseconds so far. A lap that ends meanwhile may be missed, but is never counted twice. */
  long read() {
    long ended = total.getAcquire();
    Lap current = lap.getAcquire();
    if (current == null) return ended;
    long used = Math.max(0, Watchdog.cpuTime(current.platform) - current.start);
    return lap.getAcquire() == current ? ended + used : total.getAcquire();
  }

  private long clockOf(Thread platform) {
    long sinceReading = System.nanoTime() - lastTime;
    if (platform == lastThread && sinceReading < MOMENT_NANOS) return lastClock + sinceReading;
    lastThread = platform;
    lastClock = Watchdog.cpuTime(platform);
    lastTime = System.nanoTime();
    return lastClock;
  }
}
