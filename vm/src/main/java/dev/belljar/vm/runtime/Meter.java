package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Limit;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Measures an isolate's time, and ends the isolate when it has had its share.
 *
 * <p>CPU time is that of all its threads, collections included. What the engine does once for all
 * isolates is left out of both clocks, so that the first job is not charged for the next.
 */
public final class Meter {
  /** Stands for no limit, and leaves room to add to it. */
  public static final long UNLIMITED = Long.MAX_VALUE / 4;

  /** A guest can make the engine compile, so only this much is ever left out. */
  private static final long MAX_EXEMPT = TimeUnit.SECONDS.toNanos(15);

  private static final long SHORTEST_WAIT = TimeUnit.MILLISECONDS.toNanos(2);

  private static final ThreadLocal<@Nullable GuestThread> BORROWER = new ThreadLocal<>();

  private final Isolate isolate;
  private final boolean measuresCpu;
  private final long maxCpu;
  private final long maxTime;
  private final Set<Carrier> carriers = new HashSet<>();
  private final Set<Thread> virtualCarriers = new HashSet<>();
  private long endedCpu;
  private long exemptCpu;
  private long exemptTime;
  private int exemptThreads;
  private long exemptSince;
  private long finalTime = -1;

  /** The nanoseconds for which a debugger has stopped the clock, without the stop under way. */
  private long stoppedTime;

  private @Nullable Long stoppedSince;
  private @Nullable Future<?> nextCheck;

  Meter(Isolate isolate, IsolateOptions options) {
    this.isolate = isolate;
    measuresCpu = options.maxCpu() != null;
    maxCpu = nanos(options.maxCpu());
    maxTime = nanos(options.maxTime());
  }

  public static long nanos(@Nullable Duration limit) {
    return limit == null ? UNLIMITED : Math.min(TimeUnit.NANOSECONDS.convert(limit), UNLIMITED);
  }

  /** Until the region is closed, the current thread works for the engine and not for its guest. */
  public static Region engineWork() {
    if (Thread.currentThread() instanceof Carrier carrier)
      return carrier.guest.isolate().meter().exempt(carrier);
    GuestThread borrower = BORROWER.get();
    return borrower == null ? Region.NONE : borrower.isolate().meter().exempt(borrower);
  }

  /**
   * Until the region is closed, {@link #engineWork} is told apart on this thread of the embedder's.
   */
  public static Region borrowFor(GuestThread thread) {
    GuestThread outer = BORROWER.get();
    BORROWER.set(thread);
    return () -> BORROWER.set(outer);
  }

  private long clock() {
    return (stoppedSince == null ? System.nanoTime() : stoppedSince) - stoppedTime;
  }

  /** Stops the isolate's wall time, or lets it go on. */
  public synchronized void setStopped(boolean stopped) {
    if (stopped == (stoppedSince != null)) return;
    if (stoppedSince != null) stoppedTime += System.nanoTime() - stoppedSince;
    stoppedSince = stopped ? System.nanoTime() : null;
  }

  /** The current thread works for a debugger, so the guest is not charged for it. */
  public synchronized void leaveOutCurrentThread() {
    if (Thread.currentThread() instanceof Carrier carrier) carriers.remove(carrier);
  }

  private synchronized Region exempt(GuestThread borrower) {
    if (exemptThreads++ == 0) exemptSince = clock();
    return Region.nest(this::endExemptTime, Objects.requireNonNull(borrower.lender).uncharged());
  }

  private synchronized void endExemptTime() {
    if (--exemptThreads == 0) exemptTime += clock() - exemptSince;
  }

  /** Nanoseconds so far. Zero unless the options set a CPU limit, however large. */
  public long cpuTime() {
    return isolate.embedder().cpuTime() + backgroundCpuTime();
  }

  /** The CPU time of the threads that the guest started, and of those that help it to collect. */
  public synchronized long backgroundCpuTime() {
    long total = endedCpu;
    for (Carrier carrier : carriers) total += chargedTo(carrier);
    for (Thread carrier : virtualCarriers) total += clockOf(carrier);
    return total;
  }

  /** Nanoseconds until now, or until the isolate ended. */
  public synchronized long wallTime() {
    if (finalTime >= 0) return finalTime;
    long now = clock();
    long exempt = exemptTime + (exemptThreads > 0 ? now - exemptSince : 0);
    return now - isolate.startNanos() - Math.min(exempt, MAX_EXEMPT);
  }

  synchronized void add(Carrier carrier) {
    // Not before, when the isolate may still be under construction.
    if (nextCheck == null) checkLater(maxCpu, maxTime);
    carriers.add(carrier);
  }

  /** The carrier calls this last of all, since the clock of a dead thread cannot be read. */
  synchronized void remove(Carrier carrier) {
    if (carriers.remove(carrier)) endedCpu += chargedTo(carrier);
  }

  /** Until the region is closed, which the thread does last of all, it carries virtual threads. */
  synchronized Region metering(Thread carrier) {
    virtualCarriers.add(carrier);
    return () -> removeVirtualCarrier(carrier);
  }

  private synchronized void removeVirtualCarrier(Thread carrier) {
    endedCpu += clockOf(carrier);
    virtualCarriers.remove(carrier);
  }

  /**
   * Stops a carrier's clock for a callback, or starts it again for a call within one, until the
   * region is closed.
   */
  public Region charging(Carrier carrier, boolean isGuests) {
    setCharged(carrier, isGuests);
    return () -> setCharged(carrier, !isGuests);
  }

  private synchronized void setCharged(Carrier carrier, boolean isGuests) {
    long now = clockOf(carrier);
    if (isGuests) carrier.callbackCpu += now - carrier.callbackSince;
    carrier.callbackSince = isGuests ? -1 : now;
  }

  /** Until the region is closed, one of the engine's threads works for the guest. */
  Region charging() {
    if (!measuresCpu) return Region.NONE;
    long start = Watchdog.cpuTime(Thread.currentThread());
    return () -> chargeHelper(Watchdog.cpuTime(Thread.currentThread()) - start);
  }

  private synchronized void chargeHelper(long nanos) {
    endedCpu += nanos;
  }

  synchronized void stop() {
    finalTime = wallTime();
    if (nextCheck != null) nextCheck.cancel(false);
  }

  public synchronized long chargedTo(Carrier carrier) {
    long cpu = clockWithoutCallbacks(carrier);
    long underWay =
        carrier.exemptSince < 0 ? 0 : Math.min(cpu - carrier.exemptSince, MAX_EXEMPT - exemptCpu);
    return Math.max(0, cpu - carrier.exemptCpu - underWay);
  }

  private long clockWithoutCallbacks(Carrier carrier) {
    long clock = carrier.callbackSince < 0 ? clockOf(carrier) : carrier.callbackSince;
    return clock - carrier.callbackCpu;
  }

  private long clockOf(Thread carrier) {
    return measuresCpu ? Watchdog.cpuTime(carrier) : 0;
  }

  private synchronized Region exempt(Carrier carrier) {
    if (carrier.exemptSince >= 0) return Region.NONE;
    if (exemptThreads++ == 0) exemptSince = clock();
    carrier.exemptSince = clockWithoutCallbacks(carrier);
    return () -> endExemption(carrier);
  }

  private synchronized void endExemption(Carrier carrier) {
    long cpu =
        Math.min(clockWithoutCallbacks(carrier) - carrier.exemptSince, MAX_EXEMPT - exemptCpu);
    exemptCpu += cpu;
    carrier.exemptCpu += cpu;
    carrier.exemptSince = -1;
    endExemptTime();
  }

  private void check() {
    long cpuLeft = maxCpu - cpuTime();
    long timeLeft = maxTime - wallTime();
    if (cpuLeft <= 0) Watchdog.end(isolate, Limit.CPU);
    else if (timeLeft <= 0) Watchdog.end(isolate, Limit.TIME);
    else checkLater(cpuLeft, timeLeft);
  }

  private synchronized void checkLater(long cpuLeft, long timeLeft) {
    if (finalTime >= 0 || (maxCpu == UNLIMITED && maxTime == UNLIMITED)) return;
    nextCheck =
        isolate.engine().watchdog().schedule(isolate, this::check, safeWait(cpuLeft, timeLeft));
  }

  /**
   * The longest wait in which no limit can be passed, even by a guest that uses every processor.
   */
  public static long safeWait(long cpuLeft, long timeLeft) {
    long processors = Runtime.getRuntime().availableProcessors();
    return Math.max(SHORTEST_WAIT, Math.min(cpuLeft / processors, timeLeft));
  }
}
