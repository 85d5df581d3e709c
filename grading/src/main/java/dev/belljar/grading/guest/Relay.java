package dev.belljar.grading.guest;

import dev.belljar.grading.guest.Event.Kind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Hands JUnit's events to the host's calls. JUnit's thread runs only while a call waits. */
final class Relay implements TestExecutionListener {
  private static final Node NO_NODE = new Node("", "", "", "", false, false);
  private static final int MAX_TEXT = 8 << 10;
  private static final int MAX_CAUSES = 16;
  private static final int RESERVE = 256 << 10;
  private static final Pattern PLUMBING =
      Pattern.compile(
          "\\s+at (org\\.junit\\.|dev\\.belljar\\.grading\\.|java\\.base/java\\.lang\\.reflect).*");

  private final Semaphore wanted = new Semaphore(0);
  private final Semaphore ready = new Semaphore(0);
  private List<Event> events = new ArrayList<>();
  private @Nullable TestPlan plan;

  /** Dropping it makes room to report a full heap. */
  private byte @Nullable [] reserve = new byte[RESERVE];

  List<Event> next() {
    wanted.release();
    ready.acquireUninterruptibly();
    List<Event> taken = events;
    events = new ArrayList<>();
    return taken;
  }

  /** Runs on JUnit's thread. JUnit lets an {@code OutOfMemoryError} end its whole run. */
  void relay(Runnable run) {
    wanted.acquireUninterruptibly();
    try {
      run.run();
      events.add(new Event(Kind.DONE, NO_NODE, "", ""));
    } catch (Throwable thrown) {
      reserve = null;
      events.add(failure(Kind.BROKEN, NO_NODE, thrown));
    } finally {
      ready.release();
    }
  }

  @Override
  public void testPlanExecutionStarted(TestPlan started) {
    plan = started;
  }

  @Override
  public synchronized void dynamicTestRegistered(TestIdentifier part) {
    events.add(new Event(Kind.REGISTERED, nodeOf(part), "", ""));
  }

  @Override
  public void executionStarted(TestIdentifier part) {
    if (part.getParentId().isPresent()) send(new Event(Kind.STARTED, nodeOf(part), "", ""));
  }

  @Override
  public void executionSkipped(TestIdentifier part, String reason) {
    send(new Event(Kind.SKIPPED, nodeOf(part), cut(Objects.toString(reason, "")), ""));
  }

  @Override
  public void executionFinished(TestIdentifier part, TestExecutionResult result) {
    Throwable thrown = result.getThrowable().orElse(null);
    Kind kind =
        switch (result.getStatus()) {
          case SUCCESSFUL -> Kind.PASSED;
          case ABORTED -> Kind.SKIPPED;
          case FAILED -> Kind.FAILED;
        };
    if (thrown != null) send(failure(kind, nodeOf(part), thrown));
    else if (part.getParentId().isPresent()) send(new Event(kind, nodeOf(part), "", ""));
  }

  private Node nodeOf(TestIdentifier part) {
    return Nodes.of(Objects.requireNonNull(plan), part, false);
  }

  private synchronized void send(Event event) {
    events.add(event);
    ready.release();
    wanted.acquireUninterruptibly();
  }

  /** The submission may have written the throwable's methods, and they may throw. */
  private Event failure(Kind kind, Node node, Throwable thrown) {
    try {
      boolean isOutOfMemory = isOutOfMemory(thrown);
      if (isOutOfMemory) reserve = null;
      String message = thrown.getMessage();
      boolean speaksForItself = thrown instanceof AssertionError || kind == Kind.SKIPPED;
      return new Event(
          isOutOfMemory ? Kind.OUT_OF_MEMORY : kind,
          node,
          cut(speaksForItself && message != null ? message : thrown.toString()),
          kind == Kind.SKIPPED ? "" : traceOf(thrown));
    } catch (Throwable second) {
      return new Event(
          second instanceof OutOfMemoryError ? Kind.OUT_OF_MEMORY : kind,
          node,
          thrown.getClass().getName(),
          "");
    }
  }

  private static boolean isOutOfMemory(Throwable thrown) {
    Throwable cause = thrown;
    for (int i = 0; i < MAX_CAUSES && cause != null; i++, cause = cause.getCause())
      if (cause instanceof OutOfMemoryError) return true;
    return false;
  }

  private static String traceOf(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return cut(
        text.toString()
            .lines()
            .filter(line -> !PLUMBING.matcher(line).matches())
            .collect(Collectors.joining("\n")));
  }

  private static String cut(String text) {
    return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text;
  }
}
