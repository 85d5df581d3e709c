package dev.belljar;

import dev.belljar.vm.embedding.Fiber;
import dev.belljar.vm.fuel.Allowance;
import dev.belljar.vm.fuel.Fuel;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Calls into a guest that run one portion of fuel at a time. Between portions the whole isolate
 * stands still, uses no CPU and can be killed. The limits on time and CPU go on binding each call.
 *
 * <p>One thread at a time may {@link #resume} a task. The other methods are for the host's
 * callbacks, through which a guest ends its turn or asks what it has left.
 */
public final class Task {
  /** Why a task has handed control back. */
  public enum State {
    /** A callback has called {@link #pause}. */
    PAUSED,
    /** The portion is spent. */
    OUT_OF_FUEL,
    /** The calls have returned or thrown. */
    FINISHED
  }

  private final dev.belljar.vm.runtime.Isolate isolate;
  private final Fuel fuel;
  private final Allowance allowance;
  private final Fiber worker;

  /** Null while the task runs. */
  private volatile @Nullable State state = State.PAUSED;

  private volatile @Nullable Thread resumer;
  private volatile @Nullable Thread waiter;
  private @Nullable Throwable failure;

  Task(dev.belljar.vm.runtime.Isolate isolate, Runnable calls) {
    this.isolate = isolate;
    fuel = Objects.requireNonNull(isolate.fuel());
    allowance = fuel.ration(() -> handBack(State.OUT_OF_FUEL));
    worker =
        new Fiber(
            () -> run(calls),
            () -> isolate.kill("the thread that resumed its task was interrupted"));
  }

  private void run(Runnable calls) {
    try {
      calls.run();
    } catch (RuntimeException | Error thrown) {
      failure = thrown;
    }
    synchronized (this) {
      fuel.endRationing();
      state = State.FINISHED;
    }
    LockSupport.unpark(resumer);
  }

  /**
   * Lets the task go on from where it stopped, and waits until it hands control back. Fuel that was
   * left over lapses, and what a single long operation has overdrawn comes off this portion. An
   * interrupt kills the isolate.
   *
   * @throws GuestException or whatever else the calls have thrown, once. The task is then finished.
   */
  public State resume(long portion) {
    if (portion < 0) throw new IllegalArgumentException("A portion of fuel cannot be " + portion);
    if (state == null) throw new IllegalStateException("The task is running");
    if (state != State.FINISHED) proceed(portion);
    Throwable thrown = failure;
    failure = null;
    if (thrown instanceof Error error) throw error;
    if (thrown instanceof RuntimeException exception) throw exception;
    return Objects.requireNonNull(state);
  }

  private void proceed(long portion) {
    resumer = Thread.currentThread();
    if (isolate.hasEnded() && worker.hasStarted()) {
      worker.carryUntil(() -> state == State.FINISHED, null);
      return;
    }
    synchronized (this) {
      if (state == State.FINISHED) return;
      fuel.renew(portion);
      state = allowance.left() > 0 ? null : State.OUT_OF_FUEL;
      if (state != null) return;
    }
    worker.carryUntil(() -> state != null, waiter);
  }

  /**
   * From a callback: makes {@link #resume} return, and waits for the next. A static initialiser of
   * the host's must not call it, since a virtual thread cannot leave its carrier there.
   */
  public void pause() {
    checkInCallback();
    handBack(State.PAUSED);
  }

  /** A kill interrupts the guest's threads, and so ends this wait. */
  private void handBack(State why) {
    if (isolate.hasEnded()) return;
    waiter = Thread.currentThread();
    state = why;
    LockSupport.unpark(resumer);
    while (state != null && !isolate.hasEnded()) {
      if (Thread.interrupted()) isolate.kill("its task was interrupted");
      else LockSupport.park();
    }
  }

  /** {@return what is left of the current portion; negative if that is overdrawn} */
  public long fuelLeft() {
    return allowance.left();
  }

  /** From a callback, which is otherwise free: counts the host's work as the guest's. */
  public void charge(long units) {
    if (units < 0) throw new IllegalArgumentException("A charge cannot be " + units);
    checkInCallback();
    fuel.charge(units);
  }

  private void checkInCallback() {
    if (!isolate.embedder().isInCallback())
      throw new IllegalStateException("Only a callback of the task's guest can do this");
  }
}
