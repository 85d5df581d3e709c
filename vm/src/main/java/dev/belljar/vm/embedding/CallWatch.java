package dev.belljar.vm.embedding;

import dev.belljar.vm.outcome.Limit;
import dev.belljar.vm.runtime.Carrier;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Meter;
import dev.belljar.vm.runtime.Watchdog;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Enforces the limits of calls. Reading a CPU clock would cost more than a short call does, so a
 * call reads no clock: the watchdog looks in at every tick, and times a call from when it first
 * sees it. For the isolate's total, a tick that finds a new call running is a sample: it charges
 * the time since the last. A tick that finds a callback, which is the host's work, charges nothing.
 */
final class CallWatch {
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(5);
  private static final int TICKS_BEFORE_RESTING = 20;

  /** A guest that waits does not say when it goes on, so a resting watch looks in this often. */
  private static final long LONGEST_REST = TimeUnit.MILLISECONDS.toNanos(500);

  /** The clocks when a call was first seen, and what it has used since. */
  static final class Sighting {
    private long time;
    private long backgroundCpu;

    private long ownCpu;
    private boolean wasInCallback;
  }

  private final Isolate isolate;
  private final Callers callers;
  private volatile boolean ticking;

  // Guarded by this.
  private @Nullable Future<?> next;
  private int quietTicks;
  private long lastTick;
  private long maxCpuBetweenCalls = Meter.UNLIMITED;
  private long backgroundCpuAtLastCall;

  CallWatch(Isolate isolate, Callers callers) {
    this.isolate = isolate;
    this.callers = callers;
  }

  synchronized void limitBetweenCalls(long cpuNanos) {
    maxCpuBetweenCalls = cpuNanos;
    if (!ticking) checkIn(Meter.safeWait(cpuNanos, Meter.UNLIMITED));
  }

  /** The caller is occupied by now, so a watch that goes to rest either sees it or is seen. */
  void callBegan() {
    if (!ticking) wake();
  }

  private synchronized void wake() {
    if (ticking) return;
    ticking = true;
    quietTicks = 0;
    lastTick = System.nanoTime();
    checkIn(TICK);
  }

  synchronized void stop() {
    if (next != null) next.cancel(false);
  }

  private void checkIn(long nanos) {
    stop();
    if (!isolate.hasEnded())
      next = isolate.engine().watchdog().schedule(isolate, this::check, nanos);
  }

  private synchronized void check() {
    long background = isolate.meter().backgroundCpuTime();
    long rest = Meter.UNLIMITED;
    boolean isCalled = false;
    for (Caller caller : callers.all()) {
      Caller.Call call = caller.call;
      if (call == null || (call.isOver && call.first != null)) continue;
      isCalled = true;
      if (call.first == null || caller.thread.isRunning()) quietTicks = 0;
      if (call.first == null) backgroundCpuAtLastCall = background;
      rest = Math.min(rest, inspect(caller, call, background));
    }
    lastTick = System.nanoTime();
    long left = maxCpuBetweenCalls - (background - backgroundCpuAtLastCall);
    if (left <= 0 && !isCalled) Watchdog.end(isolate, Limit.CPU);
    if (quietTicks++ >= TICKS_BEFORE_RESTING) {
      ticking = false;
      // A call that began just now may have seen the watch still ticking.
      for (Caller caller : callers.all()) {
        Caller.Call call = caller.call;
        if (caller.occupant() != null && (call == null || call.isOver || call.first == null))
          ticking = true;
      }
    }
    checkIn(ticking ? TICK : isCalled ? rest : Meter.safeWait(left, Meter.UNLIMITED));
  }

  /** Returns how long the call can be left alone. */
  private long inspect(Caller caller, Caller.Call call, long background) {
    Thread host = call.host;
    Meter meter = isolate.meter();
    Carrier carrier = caller.carrier();
    long clock = call.clock() + (carrier == null ? 0 : meter.chargedTo(carrier));
    long now = meter.wallTime();
    if (host.isInterrupted()) Watchdog.delegate(isolate, () -> caller.cancel(host));
    boolean isInCallback = caller.thread.callbacks > 0 && !caller.thread.isRunning();
    boolean isGuestsWork = !isInCallback && !caller.thread.worksForEngine;
    Sighting first = call.first;
    if (first == null) {
      first = call.first = new Sighting();
      first.time = now;
      first.backgroundCpu = background;
      // The thread may have waited for a processor for some of that time.
      long sinceLastLook = caller.lastHost == host ? clock - caller.lastClock : TICK;
      if (caller.thread.isRunning() && isGuestsWork)
        meter.chargeCall(Math.clamp(sinceLastLook, 0, System.nanoTime() - lastTick));
    } else if (!call.isOver) {
      long used = Math.max(0, clock - caller.lastClock); // Negative when a carrier has retired.
      // The end of a callback wakes a resting watch, so all before that was the host's.
      if (first.wasInCallback) used = Math.min(used, System.nanoTime() - lastTick);
      if (!isGuestsWork) used = 0;
      first.ownCpu += used;
      meter.chargeCall(used);
      if (first.ownCpu + background - first.backgroundCpu > call.allowance.cpu())
        Watchdog.end(isolate, Limit.CPU);
      else if (now - first.time > call.allowance.time()) Watchdog.end(isolate, Limit.TIME);
    }
    caller.lastHost = host;
    caller.lastClock = clock;
    first.wasInCallback = isInCallback;
    long cpuLeft = call.allowance.cpu() - (first.ownCpu + background - first.backgroundCpu);
    long timeLeft = call.allowance.time() - (now - first.time);
    return Math.min(
        isInCallback ? Meter.UNLIMITED : LONGEST_REST, Meter.safeWait(cpuLeft, timeLeft));
  }
}
