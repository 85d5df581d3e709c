package dev.belljar.cli;

import dev.belljar.DeploymentEvent;
import dev.belljar.IsolateEndedException;
import dev.belljar.Outcome;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** What {@code belljar serve} says of an event. */
final class StatusLine {
  private StatusLine() {}

  static String of(DeploymentEvent event) {
    String text =
        switch (event) {
          case DeploymentEvent.Deployed(_, int version) -> "version " + version + " deployed";
          case DeploymentEvent.Retired(_, int version, boolean drained) ->
              "version " + version + " retired" + (drained ? "" : " with connections still open");
          case DeploymentEvent.Ended(_, int version, Outcome outcome, var restart) ->
              "version " + version + " " + describe(outcome) + next("restart", restart);
          case DeploymentEvent.Failed(_, var failure, var retry) ->
              (failure.getCause() instanceof IsolateEndedException ended
                      ? "did not start: it " + describe(ended.outcome())
                      : failure.getMessage())
                  + next("retry", retry);
        };
    // A guest chooses the words of its exceptions, and must not forge a line with them.
    return ("belljar: " + event.source().getFileName() + ": " + text).replaceAll("\\p{Cc}", " ");
  }

  private static String describe(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Exited(int status) -> "exited with status " + status;
      case Outcome.Threw(var exception) -> "threw " + exception.getMessage();
      case Outcome.OutOfMemory(var exception) -> "threw " + exception.getMessage();
      case Outcome.Exceeded(var limit) -> "passed --max-" + limit.name().toLowerCase(Locale.ROOT);
      case Outcome.Killed(String reason) -> "was killed: " + reason;
      case Outcome.Crashed crash -> "crashed: " + crash.reason();
    };
  }

  private static String next(String what, Optional<Duration> delay) {
    return delay.map(time -> "; " + what + " in " + time.toMillis() + " ms").orElse("");
  }
}
