package dev.belljar.cli;

/** A fault in the command line. Its message is all that the user gets to see. */
final class UsageException extends RuntimeException {
  private final String reason;

  UsageException(String message) {
    this("", message);
  }

  private UsageException(String place, String reason) {
    super(place + reason);
    this.reason = reason;
  }

  /** The message without the option that it quotes. */
  String reason() {
    return reason;
  }

  static UsageException invalid(String option, String expectation) {
    return new UsageException("invalid option '" + option + "': ", expectation);
  }

  static UsageException unknown(String option) {
    String advice = UnsupportedOptions.adviceFor(option);
    if (advice != null) {
      return new UsageException("unsupported option '" + option + "': ", advice);
    }
    return new UsageException(
        "unknown or unsupported option '" + option + "' (see 'belljar run --help')");
  }
}
