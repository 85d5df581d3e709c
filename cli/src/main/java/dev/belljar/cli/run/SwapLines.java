package dev.belljar.cli.run;

import dev.belljar.Explanation;
import dev.belljar.Outcome;
import dev.belljar.Swap;
import dev.belljar.cli.messages.Endings;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** What {@code --watch} says of each change. */
final class SwapLines implements Swap.Listener {
  private static final int NAMES_SHOWN = 5;

  private final PrintStream out;

  /** Whether a restart follows a swap that fails, and so has the last word. */
  private final boolean restarts;

  SwapLines(PrintStream out, boolean restarts) {
    this.out = out;
    this.restarts = restarts;
  }

  @Override
  public void swapped(Swap result, Duration time) {
    switch (result) {
      case Swap.Refused(String reason) -> {
        if (!restarts) say("not swapped: " + reason);
      }
      case Swap.Applied(List<String> names, _, List<String> unfinished) -> {
        String swapped = "swapped " + some(names, ", ") + " in " + time.toMillis() + " ms";
        if (unfinished.isEmpty())
          say(names.isEmpty() ? "nothing to swap: no loaded class has changed" : swapped);
        else if (!restarts)
          say(
              (names.isEmpty() ? "" : swapped + ", but ")
                  + "a restart is needed: "
                  + some(unfinished, "; "));
      }
    }
  }

  @Override
  public void restarting(String reason) {
    say("restarting: " + reason.replace(", so a restart is needed", ""));
  }

  @Override
  public void listening(Duration time) {
    say("restarted in " + time.toMillis() + " ms");
  }

  @Override
  public void failed(Outcome outcome) {
    say(
        "the program has ended with status "
            + Endings.status(outcome)
            + "; the next change starts it again");
  }

  private static String some(List<String> names, String separator) {
    if (names.size() <= NAMES_SHOWN) return String.join(separator, names);
    return String.join(separator, names.subList(0, NAMES_SHOWN))
        + " and "
        + (names.size() - NAMES_SHOWN)
        + " more";
  }

  @Override
  public void incomplete(String problem) {
    say("waiting for " + problem);
  }

  /** A verifier's message goes on for many lines, of which the first few say where and why. */
  private void say(String text) {
    out.println("belljar: " + Explanation.printable(text.replaceAll("\\s*\n\\s*", " ")));
  }
}
