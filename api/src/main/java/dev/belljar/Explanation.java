package dev.belljar;

import dev.belljar.vm.explain.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a guest failed: what Belljar knew, and the guest's own exception does not say. Names that the
 * guest chose are cut to a bounded length, and their control characters are escaped.
 */
public final class Explanation {
  /**
   * One line of an explanation.
   *
   * @param name what it tells, such as {@code at} or {@code shadowed}; a name may repeat
   * @param value the text
   */
  public record Fact(String name, String value) {}

  private final dev.belljar.vm.explain.Explanation found;

  Explanation(dev.belljar.vm.explain.Explanation found) {
    this.found = found;
  }

  /**
   * {@return text that a guest chose, as one line of bounded length that cannot steer a terminal}
   */
  public static String printable(String text) {
    return Words.printable(text);
  }

  /**
   * Returns one of {@code missing-class}, {@code failed-cast}, {@code loader-constraint}, {@code
   * missing-member}, {@code failed-initializer}, {@code out-of-memory}, {@code deadlock} and {@code
   * stacks}.
   */
  public String kind() {
    return found.kind();
  }

  /** {@return what happened, in one line} */
  public String summary() {
    return found.summary();
  }

  /** {@return the details, in reading order} */
  public List<Fact> facts() {
    return found.facts().stream().map(fact -> new Fact(fact.name(), fact.value())).toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Explanation that && found.equals(that.found);
  }

  @Override
  public int hashCode() {
    return found.hashCode();
  }

  /** {@return the lines that {@code belljar run} would print} */
  @Override
  public String toString() {
    return found.text();
  }
}
