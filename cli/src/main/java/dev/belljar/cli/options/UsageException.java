package dev.belljar.cli.options;

import org.jspecify.annotations.Nullable;

/** A fault in a command line or a job. Its message is all that the user gets to see. */
public final class UsageException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  public static UsageException invalid(String option, @Nullable String expectation) {
    return new UsageException("invalid option '" + option + "': " + expectation);
  }
}
