package dev.belljar.vm.embedding;

import dev.belljar.vm.outcome.Limit;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Meter;
import dev.belljar.vm.runtime.Watchdog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Enforces the limits of calls. Setting a timer would cost more than a short call does, so the
 * watchdog looks in at every tick, and times a call from when it first sees it.
 */
final class CallWatch {
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(5);
  private static final int TICKS_BEFORE_RESTING = 20;
  private static final Duration PAUSE = Duration.ofNanos(50_000);

  /** A guest that waits does not say when it goes on, so a resting watch looks in this often. */
  private static final long LONGEST_REST = TimeUnit.MILLISECONDS.toNanos(500);

  /** The clocks when a call was first seen. */
  record Sighting(long time, long cpu) {}

  private final Isolate isolate;
  private final Callers callers;
  private volatile boolean ticking;

  // Guarded by this.
  private final List<Runnable> deferred = new ArrayList<>();
  private @Nullable Future<?> next;
  private int quietTicks;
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
    checkIn(TICK);
    deferred.forEach(Runnable::run);
    deferred.clear();
  }

  synchronized boolean deferWhileDormant(Runnable action) {
    if (ticking || callers.all().length == 0 || isolate.threads().ownCount() > 0) return false;
    for (Caller caller : callers.all())
      if (caller.occupant() != null && !caller.isInCallback()) return false;
    deferred.add(action);
    return true;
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
    long cpu = caller.cpuTime() + background;
    long now = isolate.meter().wallTime();
    if (host.isInterrupted()) Watchdog.delegate(isolate, () -> caller.cancel(host));
    Sighting first = call.first;
    if (first == null) first = call.first = new Sighting(now, cpu);
    long cpuLeft = call.allowance.cpu() - (cpu - first.cpu);
    long timeLeft = call.allowance.time() - (now - first.time);
    if (!call.isOver) {
      if (cpuLeft < 0) Watchdog.end(isolate, Limit.CPU);
      else if (timeLeft < 0) Watchdog.end(isolate, Limit.TIME);
      else if (host.isVirtual()) caller.thread.runAtNextPoll(CallWatch::shareCarrier);
    }
    // The end of a callback wakes a resting watch.
    return Math.min(
        caller.isInCallback() ? Meter.UNLIMITED : LONGEST_REST, Meter.safeWait(cpuLeft, timeLeft));
  }

  /**
   * The host does not preempt virtual threads, so a guest's loop would starve the embedder's. A
   * yield is not enough: it refills a queue that the carrier does not leave until it is empty.
   */
  private static void shareCarrier(GuestThread thread) {
    if (Fiber.isCurrent()) return;
    try (var _ = thread.blocking()) {
      Thread.sleep(PAUSE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
