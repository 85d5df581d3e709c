package dev.belljar.vm.gc;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sums of a heap's collections, and who is to be told of each. */
public final class PauseHistory {
  private final List<Consumer<Pause>> listeners = new CopyOnWriteArrayList<>();
  private volatile Totals minor = new Totals(0, 0, null);
  private volatile Totals full = minor;
  private volatile long peakUsed;

  /** The collections of one kind. */
  public record Totals(long count, long nanos, @Nullable Pause last) {
    private Totals plus(Pause pause) {
      return new Totals(count + 1, nanos + pause.durationNanos(), pause);
    }
  }

  /** The listener is called while the world is still stopped, so it must not run guest code. */
  public void addListener(Consumer<Pause> listener) {
    listeners.add(listener);
  }

  public Totals minor() {
    return minor;
  }

  public Totals full() {
    return full;
  }

  public long count() {
    return minor.count + full.count;
  }

  long peakUsed() {
    return peakUsed;
  }

  /** For the heap. */
  public void add(Pause pause) {
    Totals before = pause.full() ? full : minor;
    if (pause.full()) full = before.plus(pause);
    else minor = before.plus(pause);
    peakUsed = Math.max(peakUsed(), pause.before().used());
    for (Consumer<Pause> listener : listeners) listener.accept(pause);
  }
}
