package dev.belljar.vm.swap;

import java.util.List;

/** How a hot swap went. Classes are given by their binary names. */
public sealed interface SwapResult {
  /**
   * Both lists are empty if the isolate had this code already, or will load it when it needs it.
   */
  record Applied(List<String> redefined, List<String> added) implements SwapResult {}

  record Refused(String reason) implements SwapResult {}
}
