package dev.belljar.vm.gc;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sums of a heap's collections, and who is to be told of each. Listeners are called while the
 * world is stopped, so they must not run guest code.
 */
public final class PauseHistory {
  private final List<Consumer<Pause>> listeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<ConcurrentPhase>> phaseListeners = new CopyOnWriteArrayList<>();
  private volatile Totals minor = new Totals(0, 0, null);
  private volatile Totals full = minor;
  private volatile Totals marking = minor;
  private volatile long peakUsed;
  private volatile @Nullable HeapUsage afterYoung;
  private volatile @Nullable HeapUsage afterOld;
  private long numbers;

  /** The pauses of one kind. */
  public record Totals(long count, long nanos, @Nullable Pause last) {
    private Totals plus(Pause pause) {
      return new Totals(count + 1, nanos + pause.durationNanos(), pause);
    }

    public Totals plus(Totals other) {
      boolean isLater =
          last == null || (other.last != null && other.last.startNanos() - last.startNanos() > 0);
      return new Totals(count + other.count, nanos + other.nanos, isLater ? other.last : last);
    }
  }

  public void addListener(Consumer<Pause> listener) {
    listeners.add(listener);
  }

  /** The listener hears of a phase in the next pause, so that no collector thread waits for it. */
  public void addPhaseListener(Consumer<ConcurrentPhase> listener) {
    phaseListeners.add(listener);
  }

  public Totals minor() {
    return minor;
  }

  public Totals full() {
    return full;
  }

  /** The pauses of concurrent cycles, in which nothing moves. */
  public Totals marking() {
    return marking;
  }

  /** The minor and the full collections. */
  public long count() {
    return minor.count + full.count;
  }

  /** As the last collection of the young generation left it. */
  public @Nullable HeapUsage afterYoung() {
    return afterYoung;
  }

  /** As the last full collection, mixed collection or cycle left it. */
  public @Nullable HeapUsage afterOld() {
    return afterOld;
  }

  long peakUsed() {
    return peakUsed;
  }

  // The rest is for the heap.

  public long nextNumber() {
    return numbers++;
  }

  public void add(Pause pause) {
    if (pause.full()) full = full.plus(pause);
    else if (pause.kind().isMinor()) minor = minor.plus(pause);
    else marking = marking.plus(pause);
    peakUsed = Math.max(peakUsed(), pause.before().used());
    if (pause.full() || pause.kind().isMinor()) afterYoung = pause.after();
    if (pause.full() || pause.kind() == Pause.Kind.MIXED) afterOld = pause.after();
    for (Consumer<Pause> listener : listeners) listener.accept(pause);
  }

  public void add(ConcurrentPhase phase, HeapUsage now) {
    if (phase.completesCycle()) afterOld = now;
    for (Consumer<ConcurrentPhase> listener : phaseListeners) listener.accept(phase);
  }
}
