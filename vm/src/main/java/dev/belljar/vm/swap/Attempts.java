package dev.belljar.vm.swap;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import java.time.Duration;
import java.util.Map;

/**
 * Runs the guest code that completes a swap. The classes have changed by then, so a failure is no
 * refusal, but something that has not taken effect.
 */
record Attempts(GuestThread thread, Map<String, String> failures) {
  /** The other threads stay held for so long after each attempt begins, in case it needs them. */
  static final Duration PATIENCE = Duration.ofSeconds(2);

  void run(VmClass type, String what, Runnable action) {
    thread.isolate().safepoints().extendHold(PATIENCE);
    try (var _ = thread.scope()) {
      action.run();
    } catch (GuestException e) {
      Refusal failure = Refusal.ofPending(thread, type.name(), what + " threw ");
      failures.putIfAbsent(type + what, String.valueOf(failure.getMessage()));
    }
  }
}
