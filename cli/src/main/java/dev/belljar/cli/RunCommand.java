package dev.belljar.cli;

import java.util.List;

/** {@code belljar run}. */
final class RunCommand {
  private RunCommand() {}

  /** Returns the exit status. */
  static int execute(List<String> words) {
    try {
      if (RunParser.parse(words, System.getenv("CLASSPATH")) instanceof Request.Print print) {
        (print.toStandardError() ? System.err : System.out).println(print.text());
        return 0;
      }
      System.err.println("belljar: this build cannot run guests yet");
      return ExitStatus.CRASHED;
    } catch (UsageException e) {
      System.err.println("belljar: " + e.getMessage());
      return ExitStatus.BAD_USAGE;
    }
  }
}
