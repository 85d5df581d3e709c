package dev.belljar.cli;

/** A fault in the command line. Its message is all that the user gets to see. */
final class UsageException extends RuntimeException {
  UsageException(String message) {
    super(message);
  }

  static UsageException invalid(String option, String expectation) {
    return new UsageException("invalid option '" + option + "': " + expectation);
  }

  static UsageException unknown(String option) {
    return new UsageException(
        "unknown or unsupported option '" + option + "' (see 'belljar run --help')");
  }
}
