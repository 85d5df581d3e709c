package dev.belljar.vm.explain;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why something failed. It quotes names that the guest chose, so all its text is cut to a bounded
 * length and has its control characters escaped.
 *
 * @param kind a fixed word, such as {@code missing-class}
 * @param facts in reading order; a name may repeat
 */
public record Explanation(String kind, String summary, List<Fact> facts) {
  private static final int MAX_FACTS = 400;

  public record Fact(String name, String value) {}

  /** As {@code belljar run} prints it. */
  public String text() {
    StringBuilder text = new StringBuilder("belljar: ").append(summary).append('\n');
    int width = facts.stream().mapToInt(fact -> fact.name().length()).max().orElse(0);
    String previous = "";
    for (Fact fact : facts) {
      String label = fact.name().equals(previous) ? "" : fact.name() + ":";
      text.append("  ")
          .append(label)
          .repeat(' ', width + 2 - label.length())
          .append(fact.value())
          .append('\n');
      previous = fact.name();
    }
    return text.toString();
  }

  static final class Builder {
    private final String kind;
    private final String summary;
    private final List<Fact> facts = new ArrayList<>();

    Builder(String kind, String summary) {
      this.kind = kind;
      this.summary = Words.printable(summary);
    }

    /** A null value adds nothing. */
    void add(String name, @Nullable Object value) {
      if (value != null && facts.size() < MAX_FACTS)
        facts.add(new Fact(name, Words.printable(value.toString())));
    }

    void addAll(String name, List<?> values) {
      for (Object value : values) add(name, value);
    }

    Explanation build() {
      return new Explanation(kind, summary, List.copyOf(facts));
    }
  }
}
