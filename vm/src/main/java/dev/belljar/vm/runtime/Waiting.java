package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The interruptible waiting that {@code sleep}, {@code park} and {@code Object.wait} have in
 * common.
 */
public final class Waiting {
  public static final long FOREVER = Long.MAX_VALUE;

  private Waiting() {}

  /**
   * Blocks until the condition holds, the guest's thread is interrupted or the time is up. Whoever
   * ends the wait must wake the thread.
   */
  public static void until(
      GuestThread thread, BooleanSupplier condition, long nanos, ThreadStatus status) {
    long start = thread.nanoTime();
    status.applyTo(thread);
    for (long left = nanos;
        left > 0 && !condition.getAsBoolean() && !isInterrupted(thread);
        left = nanos - (thread.nanoTime() - start)) {
      thread.sleep(nanos == FOREVER ? 0 : left);
    }
    ThreadStatus.RUNNABLE.applyTo(thread);
  }

  public static boolean isInterrupted(GuestThread thread) {
    Raw.UNSAFE.fullFence();
    return thread.memory.getByte(interruptFlag(thread)) != 0;
  }

  /** Clears the interrupt flag and throws {@code InterruptedException}, if the flag was set. */
  public static void throwIfInterrupted(GuestThread thread, @Nullable String message) {
    if (!isInterrupted(thread)) return;
    thread.memory.putByte(interruptFlag(thread), (byte) 0);
    throw thread.raise(Exceptions.INTERRUPTED, message);
  }

  private static long interruptFlag(GuestThread thread) {
    return Layout.address(thread.threadObject) + thread.known().threadInterrupted;
  }
}
