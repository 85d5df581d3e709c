package dev.belljar.internal.options;

/** An option or a value makes no sense. The message is all that the user gets to see. */
final class OptionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  OptionException(String message) {
    super(message);
  }

  /** For a value that stands alone, the option is empty. */
  static OptionException invalid(String option, String expectation) {
    return new OptionException(
        option.isEmpty() ? expectation : "invalid option '" + option + "': " + expectation);
  }

  static OptionException unknown(String option) {
    String advice = UnsupportedOptions.adviceFor(option);
    return new OptionException(
        advice != null
            ? "unsupported option '" + option + "': " + advice
            : "unknown or unsupported option '" + option + "' (see 'belljar run --help')");
  }
}
