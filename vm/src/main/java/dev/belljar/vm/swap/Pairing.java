package dev.belljar.vm.swap;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of the things that javac numbers, such as lambdas, are the same in two compilations.
 * Only those of one group can be. Those with equal code are. Between two such, the rest are paired
 * in order if there are equally many.
 */
final class Pairing {
  record Item(String name, String group, String code) {}

  private Pairing() {}

  /**
   * Returns the old name for each new one that has a partner. Both lists are in the order of the
   * source.
   */
  static Map<String, String> of(List<Item> older, List<Item> newer) {
    Map<String, String> names = new HashMap<>();
    Map<String, Deque<String>> unpaired = new HashMap<>();
    for (Item old : older)
      unpaired.computeIfAbsent(old.group() + old.code(), _ -> new ArrayDeque<>()).add(old.name());
    for (Item item : newer) {
      Deque<String> equal = unpaired.get(item.group() + item.code());
      if (equal != null && !equal.isEmpty()) names.put(item.name(), equal.remove());
    }
    Set<String> taken = Set.copyOf(names.values());
    Map<String, List<String>> oldGaps = gaps(older, name -> taken.contains(name) ? name : null);
    gaps(newer, names::get)
        .forEach(
            (start, gap) -> {
              List<String> oldGap = oldGaps.getOrDefault(start, List.of());
              for (int i = 0; gap.size() == oldGap.size() && i < gap.size(); i++)
                names.put(gap.get(i), oldGap.get(i));
            });
    return names;
  }

  /**
   * The names of the unpaired, by their group and the old name of its last paired item before them.
   */
  private static Map<String, List<String>> gaps(
      List<Item> items, Function<String, @Nullable String> paired) {
    Map<String, List<String>> gaps = new HashMap<>();
    Map<String, String> starts = new HashMap<>();
    for (Item item : items) {
      String oldName = paired.apply(item.name());
      if (oldName != null) starts.put(item.group(), oldName);
      else
        gaps.computeIfAbsent(item.group() + starts.get(item.group()), _ -> new ArrayList<>())
            .add(item.name());
    }
    return gaps;
  }
}
