package dev.belljar.vm.inspect;

import java.util.LinkedHashMap;
import java.util.Map;

/** The records of a report: maps that keep their order. */
public final class Rows {
  private Rows() {}

  /** Names and values alternate. */
  public static Map<String, Object> of(Object... namesAndValues) {
    Map<String, Object> row = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2)
      row.put((String) namesAndValues[i], namesAndValues[i + 1]);
    return row;
  }
}
