package dev.belljar.vm.embedding;

import dev.belljar.vm.runtime.Carrier;
import java.io.IOException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A virtual thread that runs on whichever thread waits for it. Going to it and back switches
 * stacks, and wakes no thread of the system's. When nobody waits, as when a kill unwinds it, a
 * spare thread carries it.
 */
public final class Fiber {
  private static final long LINGER_SECONDS = 1;
  private static final ScopedValue<Fiber> CURRENT = ScopedValue.newInstance();

  private final Thread thread;
  private final Interrupts interrupts;
  private final Executor spare =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          LINGER_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().name("belljar-task-carrier").daemon().factory());

  // Guarded by this.
  private @Nullable Thread lender;
  private @Nullable Runnable step;

  /**
   * @param onInterrupt what to do when a thread that waits for the fiber is interrupted
   */
  public Fiber(Runnable body, Runnable onInterrupt) {
    interrupts = new Interrupts(onInterrupt);
    thread =
        Carrier.virtualThreadsOf(this::schedule)
            .newThread(() -> ScopedValue.where(CURRENT, this).run(body));
    thread.setName("belljar-task");
  }

  /** Whether the current thread is a fiber, whose carrier no other virtual thread waits for. */
  static boolean isCurrent() {
    return CURRENT.isBound();
  }

  public boolean hasStarted() {
    return thread.getState() != Thread.State.NEW;
  }

  /**
   * Starts the fiber or else wakes the sleeper, and carries the fiber until the condition holds.
   * Whoever makes it hold must unpark the current thread.
   */
  public void carryUntil(BooleanSupplier condition, @Nullable Thread sleeper) {
    Thread current = Thread.currentThread();
    // Only a platform thread can carry a virtual one.
    if (!current.isVirtual()) setLender(current);
    boolean wasInterrupted = false;
    try {
      interrupts.watch();
      if (hasStarted()) LockSupport.unpark(sleeper);
      else thread.start();
      while (!condition.getAsBoolean()) {
        wasInterrupted |= Thread.interrupted();
        Runnable next = takeStep();
        if (next != null) next.run();
        else LockSupport.park(this);
      }
    } finally {
      setLender(null);
      if (takeStep() instanceof Runnable left) schedule(left);
      if (interrupts.stopWatching() || wasInterrupted) current.interrupt();
    }
  }

  private synchronized void setLender(@Nullable Thread waiting) {
    lender = waiting;
  }

  private synchronized @Nullable Runnable takeStep() {
    Runnable next = step;
    step = null;
    return next;
  }

  private synchronized void schedule(Runnable next) {
    if (lender == null) {
      spare.execute(next);
      return;
    }
    step = next;
    if (lender != Thread.currentThread()) LockSupport.unpark(lender);
  }

  /**
   * A virtual thread clears the interrupt flag of its carrier. Being blocked on a channel is the
   * only other way to hear of an interrupt.
   */
  private static final class Interrupts extends AbstractInterruptibleChannel {
    private final Runnable action;

    Interrupts(Runnable action) {
      this.action = action;
    }

    void watch() {
      begin();
    }

    /** Returns whether the current thread's interrupt has caused the action. */
    boolean stopWatching() {
      try {
        end(true);
        return false;
      } catch (IOException interrupted) {
        return true;
      }
    }

    @Override
    protected void implCloseChannel() {
      action.run();
    }
  }
}
