package dev.belljar.internal.options;

import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.AssertionSwitch.Scope;
import dev.belljar.vm.options.IsolateOptions;

/** {@code -ea}, {@code -da}, {@code -esa} and {@code -dsa}, in their short and long spellings. */
final class Assertions {
  private static final String SUBPACKAGES = "...";

  private Assertions() {}

  /** Takes the option, or returns false if it is not about assertions. */
  static boolean accept(String option, IsolateOptions.Builder isolate) {
    int colon = option.indexOf(':');
    String target = colon < 0 ? "" : option.substring(colon + 1).replace('/', '.');
    switch (colon < 0 ? option : option.substring(0, colon + 1)) {
      case "-ea", "-ea:", "-enableassertions", "-enableassertions:" ->
          isolate.addAssertion(switchFor(target, true));
      case "-da", "-da:", "-disableassertions", "-disableassertions:" ->
          isolate.addAssertion(switchFor(target, false));
      case "-esa", "-enablesystemassertions" -> isolate.systemAssertions(true);
      case "-dsa", "-disablesystemassertions" -> isolate.systemAssertions(false);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static AssertionSwitch switchFor(String target, boolean enabled) {
    if (target.endsWith(SUBPACKAGES)) {
      String name = target.substring(0, target.length() - SUBPACKAGES.length());
      return new AssertionSwitch(Scope.PACKAGE, name, enabled);
    }
    return new AssertionSwitch(target.isEmpty() ? Scope.ALL : Scope.CLASS, target, enabled);
  }
}
