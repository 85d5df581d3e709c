package dev.belljar.grading.trial;

import dev.belljar.GuestException;
import dev.belljar.IsolateEndedException;
import dev.belljar.Limits;
import dev.belljar.Outcome;
import dev.belljar.grading.guest.Event;
import dev.belljar.grading.job.Verdict;
import java.math.BigDecimal;
import java.time.Duration;

/** A verdict, with its reason in words that a student can act on. */
record Ending(Verdict verdict, String message, String trace) {
  static Ending of(Event event) {
    Verdict verdict =
        switch (event.kind()) {
          case PASSED -> Verdict.PASSED;
          case SKIPPED -> Verdict.SKIPPED;
          case OUT_OF_MEMORY -> Verdict.MEMORY_LIMIT;
          case FAILED, BROKEN, REGISTERED, STARTED, DONE -> Verdict.FAILED;
        };
    return new Ending(verdict, event.message(), event.trace());
  }

  /** Describes what a call into an isolate threw. */
  static Ending of(RuntimeException thrown, Limits limits) {
    if (thrown instanceof IsolateEndedException ended)
      return new Ending(Verdict.of(ended.outcome()), describe(ended.outcome(), limits), "");
    Throwable root = thrown;
    while (root.getCause() != null) root = root.getCause();
    boolean isOutOfMemory = root instanceof GuestException guest && guest.isOutOfMemory();
    return new Ending(
        isOutOfMemory ? Verdict.MEMORY_LIMIT : Verdict.FAILED,
        thrown.getMessage() + (root == thrown ? "" : ", caused by " + root.getMessage()),
        "");
  }

  private static String describe(Outcome outcome, Limits limits) {
    return switch (outcome) {
      case Outcome.Exited(int status) -> "called System.exit(" + status + ")";
      case Outcome.Threw(GuestException thrown) -> String.valueOf(thrown.getMessage());
      case Outcome.OutOfMemory(GuestException thrown) -> String.valueOf(thrown.getMessage());
      case Outcome.Exceeded(Outcome.Limit limit) ->
          switch (limit) {
            case CPU -> "used more than " + seconds(limits.cpu()) + " of CPU time";
            case TIME -> "ran for more than " + seconds(limits.time());
            case FUEL -> "used more than " + limits.fuel() + " units of fuel";
            case OUTPUT -> "printed more than " + limits.output() + " bytes";
          };
      case Outcome.Killed(String reason) -> reason;
      case Outcome.Crashed crash -> crash.reason();
    };
  }

  private static String seconds(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
  }
}
