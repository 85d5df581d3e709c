package dev.belljar.cli.batch;

import dev.belljar.cli.messages.Terminal;
import dev.belljar.grading.job.Verdict;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * A line on standard error that counts the outcomes so far. It shows only if that is a terminal and
 * the results go elsewhere.
 */
final class Progress implements AutoCloseable {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final boolean shows = Terminal.isAt(2) && !Terminal.isAt(1);
  private final Map<String, Integer> outcomes = new TreeMap<>();
  private final long start = System.nanoTime();
  private long lastShown = start - PAUSE_NANOS;
  private int jobs;

  synchronized void add(Verdict outcome) {
    jobs++;
    outcomes.merge(outcome.toString(), 1, Integer::sum);
    if (shows && System.nanoTime() - lastShown >= PAUSE_NANOS) show("");
  }

  private void show(String end) {
    lastShown = System.nanoTime();
    String counts =
        outcomes.entrySet().stream()
            .map(each -> each.getValue() + " " + each.getKey())
            .collect(Collectors.joining(", "));
    System.err.printf(
        "\r\033[K%d jobs in %.1f s: %s%s", jobs, (lastShown - start) / 1e9, counts, end);
  }

  @Override
  public synchronized void close() {
    if (shows && jobs > 0) show("\n");
  }
}
