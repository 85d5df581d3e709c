package dev.belljar.vm.embedding;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.host.grant.Budget;
import dev.belljar.vm.host.grant.Quota;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.outcome.Limit;
import dev.belljar.vm.runtime.Carrier;
import dev.belljar.vm.runtime.Embedder;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.Meter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Lets the embedder's threads into an isolate for a call, and the guest's out for a callback. */
public final class Callers implements Embedder {
  /** The reason of the kill when a caller is interrupted. */
  public static final String INTERRUPTED = "the calling thread was interrupted";

  /** Each callback within a callback takes an unknown amount of the embedder's stack. */
  private static final int MAX_NESTING = 32;

  /** A call that changes threads this often would have been faster on the other one throughout. */
  private static final int TOLERATED_MOVES = 8;

  private static final long RETIRING_PAUSE_NANOS = 200_000;

  /** The limits of one call, in nanoseconds and bytes. */
  public record Allowance(long cpu, long time, long output, long bytesWritten) {}

  public static final Allowance NO_LIMITS =
      new Allowance(Meter.UNLIMITED, Meter.UNLIMITED, Long.MAX_VALUE, Long.MAX_VALUE);

  /** What earlier calls of one method suggest for the next. Races only cost speed. */
  public static final class Habit {
    private final boolean passesHandles;
    private boolean hasRun;
    private boolean goesDeep;

    public Habit() {
      this(false);
    }

    public Habit(boolean passesHandles) {
      this.passesHandles = passesHandles;
    }
  }

  private final Isolate isolate;
  private final CallWatch watch;
  private final Map<Thread, GuestThread> callbacks = new ConcurrentHashMap<>();
  private volatile Caller[] callers = {};
  private volatile boolean expectsCallbacks;
  private volatile LongSupplier heldOutput = () -> Long.MAX_VALUE;

  public Callers(Isolate isolate) {
    this.isolate = isolate;
    this.watch = new CallWatch(isolate, this);
  }

  public static Callers of(Isolate isolate) {
    return (Callers) isolate.embedder();
  }

  /** Each callback from a carrier changes threads twice, so first calls no longer start on one. */
  public void expectCallbacks() {
    expectsCallbacks = true;
  }

  /** From now on, only the output that the host still holds counts against later calls. */
  public void setHeldOutput(LongSupplier bytes) {
    heldOutput = bytes;
  }

  @Override
  public long heldOutput() {
    return heldOutput.getAsLong();
  }

  /** Limits the CPU time that the guest's own threads use from one call to the next. */
  public void limitBetweenCalls(long cpuNanos) {
    watch.limitBetweenCalls(cpuNanos);
  }

  /**
   * Runs the body on a guest thread, which at first has no {@code Thread}. The body must crash the
   * isolate before it lets any fault of the VM escape.
   *
   * @throws IsolateEndedError if the isolate ends, or has ended
   * @throws CancellationException if the current thread is interrupted already
   */
  public <T> T call(Allowance allowance, Habit habit, Function<GuestThread, T> body) {
    Thread host = Thread.currentThread();
    GuestThread outer = callbacks.isEmpty() ? null : callbacks.get(host);
    if (outer != null) {
      try (var _ = charging(outer, true)) {
        return run(outer, body);
      }
    }
    if (host.isInterrupted()) throw new CancellationException(INTERRUPTED);

    Caller caller = occupy(host);
    Caller.Call call = new Caller.Call(host, allowance);
    boolean isFirst = !habit.hasRun;
    try {
      caller.call = call;
      caller.calls++;
      watch.callBegan();
      caller.stopwatch.start();
      if (isFirst) habit.hasRun = true;
      // A first call loads classes, and so goes deep. It stays only if it may often come back.
      boolean comesBack = expectsCallbacks || habit.passesHandles || host.isVirtual();
      if ((isFirst && !comesBack) || habit.goesDeep)
        return caller.onCarrier(() -> run(caller.thread, body));
      try (var _ = isFirst ? Meter.borrowFor(caller.thread) : Region.NONE) {
        return run(caller.thread, body);
      }
    } finally {
      caller.stopwatch.stop();
      if (!isFirst && caller.moves + caller.returns > TOLERATED_MOVES)
        habit.goesDeep = caller.moves > caller.returns;
      caller.moves = caller.returns = 0;
      call.isOver = true;
      caller.leave();
    }
  }

  private static <T> T run(GuestThread thread, Function<GuestThread, T> body) {
    int mark = thread.handleMark();
    try {
      thread.resume();
      return body.apply(thread);
    } finally {
      thread.releaseHandles(mark);
      thread.pause();
    }
  }

  /**
   * Runs the embedder's code for a guest thread: on the thread that called in, if one did. The code
   * may call the guest again, and must not throw.
   */
  public <T> T callOut(GuestThread thread, Supplier<T> body) {
    if (thread.callbacks >= MAX_NESTING) throw Exceptions.stackOverflow(thread);
    Caller caller = (Caller) thread.lender;
    try (var _ = thread.blocking()) {
      return caller == null
          ? asCallback(thread, body)
          : caller.onOccupant(() -> asCallback(thread, body));
    }
  }

  private <T> T asCallback(GuestThread thread, Supplier<T> body) {
    Thread host = Thread.currentThread();
    if (thread.callbacks++ == 0) callbacks.put(host, thread);
    try (var _ = charging(thread, false)) {
      return body.get();
    } finally {
      if (--thread.callbacks == 0) callbacks.remove(host);
      if (thread.lender != null) watch.callBegan();
    }
  }

  /**
   * Until the region is closed, the current thread's CPU time is the guest's, or is not. That of a
   * guest's virtual thread always is: while its callback waited, the carrier could otherwise run
   * the guest's other virtual threads for nothing.
   */
  private Region charging(GuestThread thread, boolean isGuests) {
    if (thread.lender instanceof Caller caller)
      return isGuests ? caller.stopwatch.running() : caller.stopwatch.paused();
    return Thread.currentThread() instanceof Carrier carrier
        ? isolate.meter().charging(carrier, isGuests)
        : Region.NONE;
  }

  @Override
  public long cpuTime() {
    long total = 0;
    for (Caller caller : callers) total += caller.cpuTime();
    return total;
  }

  @Override
  public boolean deferWhileDormant(Runnable action) {
    return watch.deferWhileDormant(action);
  }

  /** How many calls have begun, without those that callbacks made. */
  public long count() {
    long total = 0;
    for (Caller caller : callers) total += caller.calls;
    return total;
  }

  @Override
  public void outputExceeded() {
    isolate.end(new Ending.Exceeded(Limit.OUTPUT));
  }

  @Override
  public void printed(long pointer, int length) {
    for (IsolateListener each : isolate.listeners()) each.printed(pointer, length);
  }

  /**
   * A thread that the guest started may work for any call, so it counts for all, as its CPU does.
   */
  @Override
  public List<Quota> quotasOfCalls(Budget.Kind kind) {
    if (callers.length == 0) return List.of();
    List<Quota> quotas = new ArrayList<>();
    for (Caller caller : callers) {
      Caller.Call call = caller.occupant() == null ? null : caller.call;
      if (call == null || call.isOver) continue;
      if (caller.runner() == Thread.currentThread()) return List.of(call.quota(kind));
      quotas.add(call.quota(kind));
    }
    return quotas;
  }

  @Override
  public boolean isInCallback() {
    return callbacks.containsKey(Thread.currentThread());
  }

  private Caller occupy(Thread host) {
    Caller[] all = callers;
    // Threads that each start somewhere else do not fight over one cache line.
    int first = all.length < 2 ? 0 : (int) (host.threadId() % all.length);
    for (int i = first; i < all.length; i++) if (all[i].tryOccupy(host)) return all[i];
    for (int i = 0; i < first; i++) if (all[i].tryOccupy(host)) return all[i];
    return add(host);
  }

  private synchronized Caller add(Thread host) {
    GuestThread thread = isolate.threads().createForCaller();
    if (thread == null) {
      isolate.kill("there is no room for another calling thread");
      throw new IsolateEndedError();
    }
    Caller caller = new Caller(thread);
    caller.tryOccupy(host);
    Caller[] more = Arrays.copyOf(callers, callers.length + 1);
    more[callers.length] = caller;
    callers = more;
    return caller;
  }

  Caller[] all() {
    return callers;
  }

  @Override
  public void retire() {
    Caller[] all;
    synchronized (this) {
      all = callers;
    }
    for (Caller caller : all)
      while (!caller.tryOccupy(Thread.currentThread())) LockSupport.parkNanos(RETIRING_PAUSE_NANOS);
    watch.stop();
  }
}
