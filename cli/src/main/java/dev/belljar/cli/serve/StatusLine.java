package dev.belljar.cli.serve;

import dev.belljar.DeploymentEvent;
import dev.belljar.Explanation;
import dev.belljar.IsolateEndedException;
import dev.belljar.Outcome;
import dev.belljar.cli.messages.Endings;
import java.time.Duration;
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
              "version " + version + " " + Endings.describe(outcome) + next("restart", restart);
          case DeploymentEvent.Failed(_, var failure, var retry) ->
              (failure.getCause() instanceof IsolateEndedException ended
                      ? "did not start: "
                          + (Endings.isOwn(ended.outcome()) ? "it " : "")
                          + Endings.describe(ended.outcome())
                      : failure.getMessage())
                  + next("retry", retry);
        };
    // A guest chooses the words of its exceptions, and must not forge a line with them.
    return Explanation.printable("belljar: " + event.source().getFileName() + ": " + text);
  }

  private static String next(String what, Optional<Duration> delay) {
    return delay.map(time -> "; " + what + " in " + time.toMillis() + " ms").orElse("");
  }
}
