package dev.belljar.vm.swap;

import java.util.List;

/** How a hot swap went. Classes are given by their binary names. */
public sealed interface SwapResult {
  /**
   * Both lists are empty if the isolate had this code already, or will load it when it needs it.
   *
   * @param unfinished a sentence for each edit that only a restart would bring into effect
   */
  record Applied(List<String> redefined, List<String> added, List<String> unfinished)
      implements SwapResult {}

  record Refused(String reason) implements SwapResult {}

  /** There is no new code, so a restart would not help. */
  record NotCompiled(String reason) implements SwapResult {}
}
