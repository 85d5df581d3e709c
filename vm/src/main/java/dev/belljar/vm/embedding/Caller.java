package dev.belljar.vm.embedding;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.host.grant.Budget;
import dev.belljar.vm.host.grant.Quota;
import dev.belljar.vm.runtime.Embedder;
import dev.belljar.vm.runtime.GuestThread;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A guest thread that the embedder's threads take turns to run, one call each.
 *
 * <p>A call starts on the embedder's own stack, because a hand-off costs a hundred times as much as
 * a short call. If it goes deep, it carries on through a {@link Relay}.
 */
final class Caller implements Embedder.Lender {
  /** How much of the guest's stack may be paid for with the embedder's. */
  static final int BORROWED_STACK = 12 << 10;

  private static final AtomicReferenceFieldUpdater<Caller, Thread> OCCUPANT =
      AtomicReferenceFieldUpdater.newUpdater(Caller.class, Thread.class, "occupant");

  final GuestThread thread;

  /** Runs while the occupant works for the guest. Only the occupant starts and stops it. */
  final Stopwatch stopwatch = new Stopwatch();

  private final Relay relay;
  private volatile @Nullable Thread occupant;
  private volatile boolean onCarrier;

  // Who must leave without an interrupt, and who with one. Guarded by this.
  private @Nullable Thread interruptedByKill;
  private @Nullable Thread cancelled;

  /**
   * The latest call. Each has an object of its own, so the watchdog can tell one long call from
   * many short ones.
   */
  @Nullable Call call;

  /** How many calls have begun here. */
  long calls;

  /** How often the current call has outgrown the embedder's stack. */
  int moves;

  /** How often it has come back to the embedder's thread for a callback. */
  int returns;

  static final class Call {
    final Thread host;
    final Callers.Allowance allowance;
    boolean isOver;

    /** The watchdog's notes. */
    CallWatch.@Nullable Sighting first;

    // Made on the first write, under the lock of that kind's budget.
    private @Nullable Quota output;
    private @Nullable Quota files;

    Call(Thread host, Callers.Allowance allowance) {
      this.host = host;
      this.allowance = allowance;
    }

    Quota quota(Budget.Kind kind) {
      if (kind == Budget.Kind.OUTPUT)
        return output != null ? output : (output = new Quota(allowance.output(), "call"));
      return files != null ? files : (files = new Quota(allowance.bytesWritten(), "call"));
    }
  }

  Caller(GuestThread thread) {
    this.thread = thread;
    this.relay = new Relay(thread);
    thread.lender = this;
    thread.limitStack(BORROWED_STACK);
  }

  boolean tryOccupy(Thread host) {
    return occupant == null && OCCUPANT.compareAndSet(this, null, host);
  }

  @Nullable Thread occupant() {
    return occupant;
  }

  boolean isInCallback() {
    return thread.callbacks > 0 && !thread.isRunning();
  }

  /** The nanoseconds of all its calls. Any thread may ask. */
  long cpuTime() {
    return stopwatch.read() + relay.cpuTime();
  }

  @Override
  public Region uncharged() {
    return stopwatch.paused();
  }

  @Override
  public Region waiting() {
    return Thread.currentThread().isVirtual() ? stopwatch.paused() : Region.NONE;
  }

  @Override
  public @Nullable Thread runner() {
    return onCarrier ? relay.carrier() : occupant;
  }

  void leave() {
    // Written before the ending is read. A kill does the reverse, so one of us sees the other.
    occupant = null;
    if (thread.isolate().hasEnded()) settleInterrupt();
  }

  private synchronized void settleInterrupt() {
    Thread host = Thread.currentThread();
    if (cancelled == host) {
      host.interrupt();
      cancelled = null;
    } else if (interruptedByKill == host) {
      Thread.interrupted();
    }
    if (interruptedByKill == host) interruptedByKill = null;
  }

  @Override
  public synchronized void stop() {
    Thread host = occupant;
    if (host != null && host != Thread.currentThread()) {
      if (host.isInterrupted()) cancelled = host;
      interruptedByKill = host;
      host.interrupt();
    }
    Thread carrier = relay.carrier();
    if (carrier != null && carrier != Thread.currentThread()) carrier.interrupt();
  }

  @Override
  public void cancel(Thread host) {
    synchronized (this) {
      if (occupant != host || interruptedByKill == host) return;
      cancelled = host;
    }
    thread.isolate().kill(Callers.INTERRUPTED);
  }

  @Override
  public long onLargerStack(Supplier<Long> call) {
    moves++;
    return onCarrier(call);
  }

  <T> T onCarrier(Supplier<T> body) {
    return onCarrier ? body.get() : changeThreads(body);
  }

  <T> T onOccupant(Supplier<T> body) {
    if (onCarrier) returns++;
    return onCarrier ? changeThreads(body) : body.get();
  }

  private <T> T changeThreads(Supplier<T> body) {
    flip();
    try (var _ = waiting()) {
      return relay.onOtherThread(body);
    } finally {
      flip();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the thread whose turn it is writes.
  private void flip() {
    onCarrier = !onCarrier;
    thread.limitStack(onCarrier ? thread.stackSize() : BORROWED_STACK);
  }
}
