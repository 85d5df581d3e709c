package dev.belljar.vm.explain;

import dev.belljar.vm.runtime.ThreadStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Says where threads are, and which of them wait for each other. */
final class ThreadExplainer {
  static final int FRAMES_SHOWN = 24;
  private static final int THREADS_SHOWN = 16;

  private final Map<Integer, ThreadSketch> threads = new LinkedHashMap<>();

  ThreadExplainer(List<ThreadSketch> sketches) {
    for (ThreadSketch sketch : sketches)
      if (!sketch.frames().isEmpty()) threads.put(sketch.id(), sketch);
  }

  /** The program's threads, running ones first. Empty if it has none. */
  Optional<Explanation> stacks() {
    List<ThreadSketch> own =
        threads.values().stream()
            .filter(thread -> !thread.isService())
            .sorted(Comparator.comparing(thread -> thread.status() != ThreadStatus.RUNNABLE))
            .toList();
    var out = new Explanation.Builder("stacks", "where the guest was when it was stopped");
    for (ThreadSketch thread : own.subList(0, Math.min(own.size(), THREADS_SHOWN)))
      add(out, thread);
    if (own.size() > THREADS_SHOWN)
      out.add("not shown", (own.size() - THREADS_SHOWN) + " more threads");
    return own.isEmpty() ? Optional.empty() : Optional.of(out.build());
  }

  /** One for each cycle. A thread waits for at most one other, so cycles share no thread. */
  List<Explanation> deadlocks() {
    List<Explanation> found = new ArrayList<>();
    Set<Integer> visited = new HashSet<>();
    for (ThreadSketch start : threads.values()) {
      List<ThreadSketch> path = new ArrayList<>();
      ThreadSketch next = start;
      for (; next != null && visited.add(next.id()); next = threads.get(next.ownerId()))
        path.add(next);
      int entry = path.indexOf(next);
      if (entry < 0) continue;
      var out =
          new Explanation.Builder("deadlock", "deadlock: each of these threads waits for the next");
      for (ThreadSketch thread : path.subList(entry, path.size())) add(out, thread);
      found.add(out.build());
    }
    return found;
  }

  /** Every thread with all its frames, and then the deadlocks. */
  String dump() {
    StringBuilder text = new StringBuilder();
    for (ThreadSketch thread : threads.values()) {
      text.append(Words.printable(heading(thread))).append('\n');
      for (StackTraceElement frame : thread.frames())
        text.append("\tat ").append(Words.printable(frame.toString())).append('\n');
      text.append('\n');
    }
    for (Explanation deadlock : deadlocks()) text.append(deadlock.text());
    return text.toString();
  }

  private void add(Explanation.Builder out, ThreadSketch thread) {
    out.add("thread", heading(thread));
    out.addAll("at", thread.frames().subList(0, Math.min(thread.frames().size(), FRAMES_SHOWN)));
  }

  private String heading(ThreadSketch thread) {
    String name = "\"" + thread.name() + "\" ";
    if (thread.awaited() == null)
      return name + thread.status().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    ThreadSketch owner = threads.get(thread.ownerId());
    return name
        + "waits for "
        + thread.awaited()
        + (owner == null ? "" : ", held by \"" + owner.name() + "\"");
  }
}
