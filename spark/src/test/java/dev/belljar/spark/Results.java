package dev.belljar.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Makes results comparable. */
final class Results {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> MEASURED =
      List.of("cpuMillis", "wallMillis", "peakHeapBytes", "peakStackBytes", "attempts");

  private Results() {}

  /** Sorts lines of JSON, and drops the fields that differ from run to run. */
  static List<String> comparable(List<String> lines) throws IOException {
    List<String> kept = new ArrayList<>();
    for (String line : lines)
      kept.add(((ObjectNode) JSON.readTree(line)).remove(MEASURED).toString());
    return kept.stream().sorted().toList();
  }

  /** Returns some fields of each line with spaces between them, in sorted order. */
  static List<String> fields(List<String> lines, String... names) throws IOException {
    List<String> kept = new ArrayList<>();
    for (String line : lines) {
      List<String> values = new ArrayList<>();
      for (String name : names) values.add(JSON.readTree(line).path(name).asText());
      kept.add(String.join(" ", values).strip());
    }
    return kept.stream().sorted().toList();
  }
}
