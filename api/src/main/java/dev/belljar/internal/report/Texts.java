package dev.belljar.internal.report;

import dev.belljar.vm.explain.Words;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The table of a page's texts, each of which is there once. A budget bounds their size. */
final class Texts {
  private static final int BUDGET = 5 << 20;

  private final List<String> all = new ArrayList<>(List.of("(no room for this text)"));
  private final Map<String, Integer> indices = new HashMap<>();
  private int bytes;

  /** Returns the index of a name, which is shown as one short line. */
  int name(String text) {
    Integer known = indices.get(text);
    if (known != null) return known;
    int index = add(Words.printable(text));
    if (index != 0) indices.put(text, index);
    return index;
  }

  /** Returns the index of a text that is shown whole, with its lines. */
  int whole(String text) {
    return add(
        text.lines()
            .map(line -> Words.printable(line.replace("\t", "    "), Integer.MAX_VALUE))
            .collect(Collectors.joining("\n")));
  }

  private int add(String shown) {
    // These characters become escapes in the page.
    long size =
        shown.getBytes(StandardCharsets.UTF_8).length
            + 3
            + 5 * shown.chars().filter(each -> "<\"\\\n".indexOf(each) >= 0).count();
    if (bytes + size > BUDGET) return 0;
    bytes += (int) size;
    all.add(shown);
    return all.size() - 1;
  }

  List<String> all() {
    return all;
  }
}
