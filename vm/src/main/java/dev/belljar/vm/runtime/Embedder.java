package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.host.grant.Budget;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that the embedder's threads make into one isolate, as far as the runtime minds them.
 */
public interface Embedder extends Budget.Owner {
  /** Runs one guest thread on threads of the embedder's. */
  interface Lender {
    /** The host thread that runs the guest's code just now. */
    @Nullable Thread runner();

    /** Carries on with a call that has outgrown the embedder's stack. */
    long onLargerStack(Supplier<Long> call);

    /** Until the region is closed, the embedder's current thread does not work for the guest. */
    Region uncharged();

    /** Until the region is closed, the current thread may block. */
    Region waiting();

    /** The thread was interrupted. Unless a kill did that, it is a request to cancel the call. */
    void cancel(Thread host);

    /** Gets the threads out of whatever they wait for, once the isolate has ended. */
    void stop();
  }

  /** The nanoseconds of CPU time that all calls have taken, without their callbacks. */
  long cpuTime();

  /**
   * An isolate is dormant if only the embedder can make it run again, by a call or by returning
   * from a callback. If it is, this returns true and runs the action then, in place of a timer.
   */
  boolean deferWhileDormant(Runnable action);

  /** Whether the isolate waits for the current thread, which therefore must not wait for it. */
  boolean isInCallback();

  /** Waits until no call is under way in an isolate that has ended. None can start afterwards. */
  void retire();
}
