package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.stack.Frames;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A host thread that Belljar started to run a guest thread. */
public final class Carrier extends Thread {
  /**
   * Host stack for the VM's own recursion above the newest guest frame: parsing, verifying,
   * compiling.
   */
  private static final long STACK_RESERVE = 1 << 20;

  final GuestThread guest;

  /** Nanoseconds of this thread's CPU time that were the engine's. Guarded by the meter. */
  long exemptCpu;

  /** The thread's CPU time when it began to work for the engine, or -1. Guarded by the meter. */
  long exemptSince = -1;

  /** Nanoseconds of this thread's CPU time that were the embedder's. Guarded by the meter. */
  long callbackCpu;

  /** The thread's CPU time when it began to run the embedder's code, or -1. Guarded likewise. */
  long callbackSince = -1;

  public Carrier(GuestThread guest, Runnable body) {
    super(null, body, "belljar-guest-" + guest.id(), stackFor(guest.stackSize()), false);
    this.guest = guest;
    setDaemon(true);
  }

  /** The host stack with which the guest's own is sure to overflow first. */
  static long stackFor(long guestStackSize) {
    return guestStackSize * Frames.HOST_BYTES_PER_BYTE + STACK_RESERVE;
  }

  /** Makes virtual threads of the host's that this scheduler runs. */
  public static ThreadFactory virtualThreadsOf(Executor scheduler) {
    // The JDK lets only its own tests choose a scheduler.
    Thread.Builder builder = Thread.ofVirtual().inheritInheritableThreadLocals(false);
    Raw.UNSAFE.putReference(
        builder, Raw.UNSAFE.objectFieldOffset(builder.getClass(), "scheduler"), scheduler);
    return builder.factory();
  }

  /** The isolate's thread that the current host thread carries, unless that is blocked. */
  static @Nullable GuestThread runningGuestOf(Isolate isolate) {
    if (currentThread().isVirtual()) {
      for (GuestThread guest : isolate.threads().all())
        if (guest.hostThread == currentThread() && guest.running) return guest;
    }
    return currentThread() instanceof Carrier carrier
            && carrier.guest.isolate() == isolate
            && carrier.guest.running
        ? carrier.guest
        : null;
  }
}
