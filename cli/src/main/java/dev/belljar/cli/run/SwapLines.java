package dev.belljar.cli.run;

import dev.belljar.Explanation;
import dev.belljar.Swap;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** What {@code --watch} says of each change. */
final class SwapLines implements Swap.Listener {
  private static final int NAMES_SHOWN = 5;

  private final PrintStream out;

  SwapLines(PrintStream out) {
    this.out = out;
  }

  @Override
  public void swapped(Swap result, Duration time) {
    say(
        switch (result) {
          case Swap.Refused(String reason) -> "not swapped: " + reason;
          case Swap.Applied(List<String> names, _) when names.isEmpty() ->
              "nothing to swap: no loaded class has changed";
          case Swap.Applied(List<String> names, _) ->
              "swapped " + some(names) + " in " + time.toMillis() + " ms";
        });
  }

  private static String some(List<String> names) {
    if (names.size() <= NAMES_SHOWN) return String.join(", ", names);
    return String.join(", ", names.subList(0, NAMES_SHOWN))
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
