package dev.belljar;

import java.util.List;

/**
 * What is left of an isolate that has ended.
 *
 * @param outcome how it ended
 * @param stdout its standard output, read as UTF-8; empty if that went to a stream
 * @param stderr its standard error, likewise
 * @param usage what it used
 * @param explanations why its uncaught errors happened, in any thread, and where it was if it was
 *     killed
 */
public record Result(
    Outcome outcome, String stdout, String stderr, Usage usage, List<Explanation> explanations) {
  public Result {
    explanations = List.copyOf(explanations);
  }

  /** {@return whether the program exited with status 0} */
  public boolean succeeded() {
    return outcome instanceof Outcome.Exited exited && exited.status() == 0;
  }
}
