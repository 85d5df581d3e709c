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
        "The isolate has ended: " + outcome + settingsBehind(outcome),
        outcome instanceof Outcome.Crashed crash ? crash.cause() : null);
    this.outcome = outcome;
  }

  private static String settingsBehind(Outcome outcome) {
    if (!(outcome instanceof Outcome.Exceeded exceeded)) return "";
    return switch (exceeded.limit()) {
      case CPU -> "; see Limits.cpu and totalCpu";
      case TIME -> "; see Limits.time and totalTime";
      case OUTPUT -> "; see Limits.output and callOutput";
      case FUEL -> "; see Limits.fuel";
    };
  }

  /** {@return how it ended} */
  public Outcome outcome() {
    return outcome;
  }
}
