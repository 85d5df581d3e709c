package dev.belljar.grading.trial;

import dev.belljar.grading.guest.Node;
import dev.belljar.grading.job.Verdict;
import dev.belljar.grading.room.Warmth;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tests that run one after the other: one method, or a class whose tests depend on their order.
 * When a test ends its isolate, the rest go on in a fresh one.
 */
public final class Unit {
  /** Each isolate goes through all of a method's arguments, so a long list must share isolates. */
  private static final int LONE_INVOCATIONS = 100;

  /** JUnit cannot select "all from this number on", so such tests are asked for in windows. */
  private static final int WINDOW = 250;

  private final Rig rig;
  private final Subject subject;
  private final Node root;
  private final List<Node> planned;
  private Ledger ledger;
  private int seed;

  private Unit(Rig rig, Subject subject, List<Node> nodes) {
    this.rig = rig;
    this.subject = subject;
    root = nodes.getFirst();
    planned = nodes;
    ledger = new Ledger(planned);
  }

  /**
   * @param nodes parents first
   */
  public static List<Unit> in(Rig rig, Subject subject, List<Node> nodes) {
    List<Unit> units = new ArrayList<>();
    for (int start = 0, end; start < nodes.size(); start = end) {
      Node node = nodes.get(start);
      end = start + 1;
      while (end < nodes.size() && Ids.isWithin(nodes.get(end).id(), node.id())) end++;
      if (node.isOrdered() || end == start + 1)
        units.add(new Unit(rig, subject, nodes.subList(start, end)));
      else end = start + 1;
    }
    return units;
  }

  /** Returns the results by JUnit's ids. A class that fails after its tests has one too. */
  public Map<String, TestResult> run() throws IOException, InterruptedException {
    if (rig.seeds() == 0) return runUntilWarm();
    for (seed = 1; ; seed++) {
      Map<String, TestResult> results = runUntilWarm();
      if (seed == rig.seeds() || !results.values().stream().allMatch(Unit::isClean)) {
        results.replaceAll((_, result) -> isClean(result) ? result : result.underSeed(seed));
        return results;
      }
      ledger = new Ledger(planned);
    }
  }

  private static boolean isClean(TestResult result) {
    return result.verdict() == Verdict.PASSED || result.verdict() == Verdict.SKIPPED;
  }

  private Map<String, TestResult> runUntilWarm() throws IOException, InterruptedException {
    Warmth.Attempts attempts = rig.attemptsAt(root.id());
    while (true) {
      if (Ids.isTemplate(root.id()))
        runNumbered(root.id(), List.of(Ids.INVOCATION), 1, LONE_INVOCATIONS);
      else runWaiting(root.id());
      Map<String, TestResult> results = ledger.results();
      if (results.values().stream().noneMatch(each -> each.verdict() == Verdict.CPU_LIMIT)
          || rig.allowsEffects()
          || !attempts.areCheap()
          || !attempts.allowAnother()) return results;
      ledger = new Ledger(planned);
    }
  }

  private void runWaiting(String within) throws IOException, InterruptedException {
    List<Node> waiting = ledger.waitingWithin(within);
    while (!waiting.isEmpty() && !ledger.isFull()) {
      List<String> ids = waiting.stream().map(Node::id).toList();
      String stop = trial(ids, waiting.size() == 1 && waiting.getFirst().isTest());
      if (stop == null) return;
      for (String id : ids) if (Ids.isWithin(stop, id)) resume(id, stop);
      List<Node> left = ledger.waitingWithin(within);
      if (left.equals(waiting)) return;
      waiting = left;
    }
  }

  /** Runs what comes after a node that ended its isolate, up to the end of an ancestor. */
  private void resume(String ancestor, String stop) throws IOException, InterruptedException {
    for (String id = stop; id.length() > ancestor.length(); id = Ids.parent(id)) {
      if (Ids.number(id) == 0) runWaiting(Ids.parent(id));
      else runNumbered(Ids.parent(id), Ids.typesBeside(id), Ids.number(id) + 1, 0);
    }
  }

  /**
   * @param lone the children up to this number each get an isolate
   */
  private void runNumbered(String parent, List<String> types, int first, int lone)
      throws IOException, InterruptedException {
    for (int from = first; !ledger.isFull(); ) {
      int count = from <= lone ? 1 : WINDOW;
      String stop = trial(Ids.children(parent, types, from, count), count == 1);
      int highest = ledger.highestBelow(parent);
      if (highest < from) return;
      boolean stoppedInChild = false;
      for (String child : Ids.children(parent, types, highest, 1)) {
        if (stop == null || !Ids.isWithin(stop, child)) continue;
        stoppedInChild = true;
        resume(child, stop);
      }
      if (!stoppedInChild && highest < from + count - 1) return;
      from = highest + 1;
    }
  }

  private @Nullable String trial(List<String> ids, boolean isOneTest)
      throws IOException, InterruptedException {
    return new Trial(rig, subject, ledger, ids, isOneTest).run(seed);
  }
}
