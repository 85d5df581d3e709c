package dev.belljar.internal.inspect;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.belljar.vm.explain.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Writes a tree of records and lists, as JSON or for people. */
public final class TreeWriter {
  private static final JSON WRITER =
      JSON.std.with(JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER);

  /** A wider cell pushes the rest of its own row aside, and not the whole column. */
  private static final int MAX_COLUMN = 60;

  private TreeWriter() {}

  /** No component can be called {@code class}, so {@code className} stands for that. */
  public static String json(Record tree) {
    try {
      return WRITER.asString(tree).replace("\"className\":", "\"class\":") + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A list of flat records becomes a table. Whatever is empty is left out. */
  public static String text(Record tree) {
    try {
      return text(JSON.std.mapFrom(json(tree)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(Map<?, ?> tree) {
    StringBuilder text = new StringBuilder();
    tree.forEach(
        (name, value) -> {
          if (value instanceof List<?> list) {
            if (!list.isEmpty()) text.append(name).append(":\n").append(text(list).indent(2));
          } else if (!value.equals("")) {
            text.append(name).append(": ").append(Words.printable(value.toString())).append('\n');
          }
        });
    return text.toString();
  }

  private static String text(List<?> list) {
    if (!(list.getFirst() instanceof Map<?, ?> first))
      return table(list.stream().map(List::of).toList());
    List<Map<?, ?>> maps = list.stream().<Map<?, ?>>map(Map.class::cast).toList();
    if (maps.stream().anyMatch(map -> map.values().stream().anyMatch(List.class::isInstance)))
      return String.join(
          "", maps.stream().map(map -> "-" + text(map).indent(2).substring(1)).toList());
    List<Collection<?>> rows = new ArrayList<>();
    rows.add(first.keySet());
    for (Map<?, ?> map : maps) rows.add(map.values());
    return table(rows);
  }

  private static String table(List<? extends Collection<?>> rows) {
    List<List<String>> cells =
        rows.stream()
            .map(row -> row.stream().map(cell -> Words.printable(cell.toString())).toList())
            .toList();
    int[] widths = new int[cells.getFirst().size()];
    for (List<String> row : cells)
      for (int i = 0; i < widths.length; i++)
        widths[i] = Math.clamp(row.get(i).length(), widths[i], MAX_COLUMN);
    StringBuilder text = new StringBuilder();
    for (List<String> row : cells) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++)
        line.append(row.get(i)).repeat(' ', 2 + Math.max(0, widths[i] - row.get(i).length()));
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
