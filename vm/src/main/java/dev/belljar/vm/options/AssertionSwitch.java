package dev.belljar.vm.options;

/**
 * One {@code -ea} or {@code -da} option. Among switches for the same target the last one wins.
 *
 * @param scope what kind of target the switch has
 * @param name the class or package, with dots; empty for {@code ALL} and for the unnamed package
 * @param enabled true for {@code -ea}
 */
public record AssertionSwitch(Scope scope, String name, boolean enabled) {

  /** What a switch applies to. */
  public enum Scope {
    /** Every class outside the boot loader that no narrower switch names. */
    ALL,
    /** A package and the packages below it. */
    PACKAGE,
    CLASS
  }
}
