package dev.belljar.cli.messages;

import dev.belljar.GuestException;
import dev.belljar.Outcome;

/** How a guest ended, in the terms of the command line. */
public final class Endings {
  private Endings() {}

  /** What follows a guest's name. It may hold text that the guest chose. */
  public static String describe(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Exited(int status) -> "exited with status " + status;
      case Outcome.Threw(GuestException exception) -> "threw " + exception.getMessage();
      case Outcome.OutOfMemory(GuestException exception) -> "threw " + exception.getMessage();
      case Outcome.Exceeded(Outcome.Limit limit) ->
          switch (limit) {
            case CPU -> "killed: used more CPU time than --max-cpu";
            case FUEL -> "killed: used more fuel than --max-fuel";
            case TIME -> "killed: ran for longer than --max-time";
            case OUTPUT -> "killed: wrote more than --max-output";
          };
      case Outcome.Killed(String reason) -> "killed: " + reason;
      case Outcome.Crashed crash -> "crashed: " + crash.reason();
    };
  }

  /** Whether the guest ended by itself, as it could have on {@code java}. */
  public static boolean isOwn(Outcome outcome) {
    return outcome instanceof Outcome.Exited
        || outcome instanceof Outcome.Threw
        || outcome instanceof Outcome.OutOfMemory;
  }

  /** The exit status of a process, from 0 to 255. */
  public static int status(Outcome outcome) {
    // Linking a pattern switch would add to the time of every short run.
    if (outcome instanceof Outcome.Exited exited) return Byte.toUnsignedInt((byte) exited.status());
    if (isOwn(outcome)) return ExitStatus.THREW;
    return outcome instanceof Outcome.Crashed ? ExitStatus.CRASHED : ExitStatus.KILLED;
  }
}
