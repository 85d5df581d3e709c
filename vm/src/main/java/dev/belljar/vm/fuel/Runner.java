package dev.belljar.vm.fuel;

import dev.belljar.vm.classes.ThreadContext;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A guest thread as {@link Fuel} and the {@link Scheduler} see it. The fuel's monitor guards it.
 */
public abstract class Runner {
  final ThreadContext context;

  /** The size of the slice of which {@link ThreadContext#fuel} is left. */
  long granted;

  /** What it has spent of earlier slices. */
  long settled;

  /** False between the calls of an embedder's thread, and for one that only inspects the guest. */
  boolean isCounted;

  /** Whether the isolate's other threads run on this one's behalf. */
  boolean drives;

  boolean isAsleep;
  boolean hasWakeUp;
  Scheduler.@Nullable Alarm alarm;

  protected Runner(ThreadContext context) {
    this.context = context;
  }

  public boolean isCounted() {
    return isCounted;
  }

  long spent() {
    return granted - context.fuel;
  }

  /** Waits as a blocked thread, until the condition holds or the isolate ends. */
  protected abstract void parkUntil(BooleanSupplier condition);

  protected abstract void unpark();

  /** Runs the host's code as a blocked thread that keeps its turn. */
  protected abstract void block(Runnable wait);

  protected abstract boolean isCurrentThread();

  /** Whether other threads could run now, which they cannot while this one stops the world. */
  protected abstract boolean mayYield();

  /** Collects, and clears the references to what is no longer strongly reachable. */
  protected abstract void collect();

  /** Ends the isolate for want of fuel. It does not return. */
  protected abstract void runOut();
}
