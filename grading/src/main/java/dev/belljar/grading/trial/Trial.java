package dev.belljar.grading.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.GuestException;
import dev.belljar.IsolateEndedException;
import dev.belljar.Usage;
import dev.belljar.ValueException;
import dev.belljar.grading.guest.Event;
import dev.belljar.grading.guest.Node;
import dev.belljar.grading.job.Verdict;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows JUnit through one isolate, and enters what happens there in a ledger. */
final class Trial {
  private static final int MANY_TESTS = 100;

  private final Rig rig;
  private final Subject subject;
  private final Ledger ledger;
  private final List<String> ids;
  private final boolean isOneTest;
  private final Deque<Node> open = new ArrayDeque<>();
  private @Nullable Session session;
  private Usage atStart = Usage.NONE;
  private boolean hasResult;
  private @Nullable String stoppedAt;

  Trial(Rig rig, Subject subject, Ledger ledger, List<String> ids, boolean isOneTest) {
    this.rig = rig;
    this.subject = subject;
    this.ledger = ledger;
    this.ids = ids;
    this.isOneTest = isOneTest;
  }

  /** Returns the id of the node in which the isolate stopped, or null if JUnit came to its end. */
  @Nullable String run(int seed) throws IOException, InterruptedException {
    try {
      rig.inIsolate(subject, rig.perCall(isOneTest ? 1 : MANY_TESTS), seed, this::follow);
    } catch (GuestException | IsolateEndedException | ValueException e) {
      stop(Ending.of(e, rig.limits()));
    }
    return stoppedAt;
  }

  private boolean follow(Session started) {
    session = started;
    try {
      started.runner().select(ids);
      while (take(started.runner().next())) {
        // Each call has the limits of a test.
      }
      if (subject.probes() != null) subject.probes().accept(started.runner().probes());
    } catch (GuestException | IsolateEndedException | ValueException e) {
      String shortage = started.ward().shortage();
      stop(
          shortage != null
              ? new Ending(Verdict.CRASHED, shortage, "")
              : Ending.of(e, rig.limits()));
    }
    return true;
  }

  /** Returns whether more is to come. */
  private boolean take(List<Event> events) {
    // Only a heap that is too full to report in leaves no event.
    if (events.isEmpty()) return stop(new Ending(Verdict.MEMORY_LIMIT, "the heap is full", ""));
    for (Event event : events) {
      if (ledger.isFull())
        return stop(new Ending(Verdict.OUTPUT_LIMIT, "there are too many tests", ""));
      Node node = event.node();
      if (node.id().isEmpty()) return event.kind() != Event.Kind.DONE && stop(Ending.of(event));
      switch (event.kind()) {
        case REGISTERED -> ledger.register(node);
        case STARTED -> {
          ledger.reach(node);
          open.push(node);
          atStart = usage();
        }
        default -> {
          open.remove(node);
          if (node.isTest() || event.kind() != Event.Kind.PASSED)
            end(node.id(), node, Ending.of(event));
        }
      }
    }
    return true;
  }

  private boolean stop(Ending ending) {
    if (stoppedAt != null) return false;
    Node at = open.peek();
    stoppedAt = at == null ? "" : at.id();
    // A thread that a finished test left running does not fail it.
    if (!(isOneTest && hasResult)) end(stoppedAt, at, ending);
    return false;
  }

  /** A container's ending goes to the tests that it kept from running, or else is its own. */
  private void end(String id, @Nullable Node node, Ending ending) {
    List<Node> affected = node != null && node.isTest() ? List.of() : ledger.waitingWithin(id);
    if (affected.isEmpty() && node != null) affected = List.of(node);
    String stdout = session == null ? "" : new String(session.stdout().take(), UTF_8);
    String stderr = session == null ? "" : new String(session.stderr().take(), UTF_8);
    for (Node each : affected) ledger.record(each, ending, stdout, stderr, usage().since(atStart));
    hasResult = true;
  }

  private Usage usage() {
    return session == null ? Usage.NONE : session.isolate().usage();
  }
}
