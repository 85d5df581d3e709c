package dev.belljar.cli;

import dev.belljar.internal.deploy.ClassPathWatcher;
import dev.belljar.vm.explain.Words;
import dev.belljar.vm.swap.SwapResult;
import java.time.Duration;
import java.util.List;

/** What {@code --watch} says of each change. */
final class SwapLines implements ClassPathWatcher.Listener {
  private static final int NAMES_SHOWN = 5;

  @Override
  public void swapped(SwapResult result, Duration time) {
    say(
        switch (result) {
          case SwapResult.Refused(String reason) -> "not swapped: " + reason;
          case SwapResult.Applied(List<String> names, _) when names.isEmpty() ->
              "nothing to swap: no loaded class has changed";
          case SwapResult.Applied(List<String> names, _) ->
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
  private static void say(String text) {
    System.err.println("belljar: " + Words.printable(text.replaceAll("\\s*\n\\s*", " ")));
  }
}
