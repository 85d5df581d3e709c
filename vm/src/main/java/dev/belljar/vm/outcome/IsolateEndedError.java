package dev.belljar.vm.outcome;

/** Unwinds a thread whose isolate has ended. Guest handlers catch only {@link GuestException}. */
public final class IsolateEndedError extends Error {
  private static final long serialVersionUID = 1;

  public IsolateEndedError() {
    super(null, null, false, false);
  }
}
