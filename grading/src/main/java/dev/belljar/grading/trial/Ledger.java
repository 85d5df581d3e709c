package dev.belljar.grading.trial;

import dev.belljar.Usage;
import dev.belljar.grading.guest.Node;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the isolates of one unit have reported so far. The first result of a node stands. */
final class Ledger {
  /** A submission can feed a test factory without end, and all of this is in the host's heap. */
  private static final int MAX_NODES = 100_000;

  private static final int MAX_TEXT = 8 << 20;
  private static final int SHORT_TEXT = 200;

  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Set<String> parents = new HashSet<>();
  private final Set<String> reached = new HashSet<>();
  private final Map<String, Integer> highest = new HashMap<>();
  private final Map<String, TestResult> results = new LinkedHashMap<>();
  private long text;

  Ledger(Collection<Node> planned) {
    planned.forEach(this::register);
  }

  void register(Node node) {
    if (nodes.putIfAbsent(node.id(), node) == null)
      text += node.id().length() + node.name().length() + node.displayName().length();
    parents.add(Ids.parent(node.id()));
  }

  boolean isFull() {
    return nodes.size() > MAX_NODES || text > 8L * MAX_TEXT;
  }

  void reach(Node node) {
    register(node);
    reached.add(node.id());
    highest.merge(Ids.parent(node.id()), Ids.number(node.id()), Math::max);
  }

  /** The greatest number among the children that have been reached. */
  int highestBelow(String id) {
    return highest.getOrDefault(id, 0);
  }

  @Nullable Node node(String id) {
    return nodes.get(id);
  }

  /** The nodes without children that no isolate has come to. */
  List<Node> waitingWithin(String id) {
    return nodes.values().stream()
        .filter(node -> !parents.contains(node.id()) && !reached.contains(node.id()))
        .filter(node -> Ids.isWithin(node.id(), id))
        .toList();
  }

  void record(Node node, Ending ending, String stdout, String stderr, Usage usage) {
    reach(node);
    if (results.containsKey(node.id())) return;
    results.put(
        node.id(),
        new TestResult(
            node.className(),
            node.name(),
            node.displayName(),
            ending.verdict(),
            keep(ending.message()),
            keep(ending.trace()),
            keep(stdout),
            keep(stderr),
            usage));
  }

  private String keep(String whole) {
    String kept =
        text > MAX_TEXT && whole.length() > SHORT_TEXT
            ? whole.substring(0, SHORT_TEXT) + "..."
            : whole;
    text += kept.length();
    return kept;
  }

  /** By the ids of their nodes. */
  Map<String, TestResult> results() {
    return results;
  }
}
