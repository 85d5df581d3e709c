package dev.belljar;

import dev.belljar.vm.outcome.Ending;

/** A call could not be finished or a snapshot not be made, because the isolate has ended. */
public final class IsolateEndedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Outcome outcome;

  IsolateEndedException(Ending ending) {
    this(Isolate.outcomeOf(ending));
  }

  private IsolateEndedException(Outcome outcome) {
    super(
        "The isolate has ended: " + outcome,
        outcome instanceof Outcome.Crashed crash ? crash.cause() : null);
    this.outcome = outcome;
  }

  /** {@return how it ended} */
  public Outcome outcome() {
    return outcome;
  }
}
