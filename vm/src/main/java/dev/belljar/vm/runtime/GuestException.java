package dev.belljar.vm.runtime;

/**
 * Carries a guest's exception up the host's stack. It holds nothing: the throwable is the thread's
 * pending exception, where the collector can see it.
 */
public final class GuestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  GuestException() {
    super(null, null, false, false);
  }
}
