package dev.belljar;

import dev.belljar.internal.engine.Captures;
import java.io.InputStream;
import java.util.List;

/** What is left of an isolate that has ended. */
public final class Result {
  private final Outcome outcome;
  private final Captures output;
  private final Usage usage;
  private final List<Explanation> explanations;

  Result(Outcome outcome, Captures output, Usage usage, List<Explanation> explanations) {
    this.outcome = outcome;
    this.output = output;
    this.usage = usage;
    this.explanations = explanations;
  }

  /** {@return how it ended} */
  public Outcome outcome() {
    return outcome;
  }

  /** {@return whether the program exited with status 0} */
  public boolean succeeded() {
    return outcome instanceof Outcome.Exited exited && exited.status() == 0;
  }

  /** {@return its standard output, read as UTF-8; empty if that went to a stream} */
  public String stdout() {
    return output.stdout().text();
  }

  /** {@return its standard error, likewise} */
  public String stderr() {
    return output.stderr().text();
  }

  /** {@return the bytes of its standard output} Unlike {@link #stdout}, this copies nothing. */
  public InputStream stdoutBytes() {
    return output.stdout().open();
  }

  /** {@return the bytes of its standard error} */
  public InputStream stderrBytes() {
    return output.stderr().open();
  }

  /** {@return what it used} */
  public Usage usage() {
    return usage;
  }

  /**
   * {@return why its uncaught errors happened, in any thread, and where it was if it was killed}
   */
  public List<Explanation> explanations() {
    return explanations;
  }

  @Override
  public String toString() {
    return "Result[outcome=%s, stdout=%s, stderr=%s, usage=%s, explanations=%s]"
        .formatted(outcome, stdout(), stderr(), usage, explanations);
  }
}
