package dev.belljar.grading.job;

import dev.belljar.Engine;
import dev.belljar.Isolate;
import dev.belljar.IsolateEndedException;
import dev.belljar.Program;
import dev.belljar.Settings;
import dev.belljar.Snapshot;
import dev.belljar.Usage.Footprint;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Starts the isolates of one program. If its runs are so brief that loading classes is much of
 * their work, it keeps those classes loaded in a snapshot.
 */
final class Starter implements Shelf.Item {
  private static final Duration BRIEF = Duration.ofMillis(20);

  /** This many brief runs in a row would have paid for the snapshot. */
  private static final int RUNS_BEFORE_SNAPSHOT = 16;

  private final Engine engine;
  private final Settings forLoading;
  private final String main;
  private int briefRuns;
  private boolean hasTriedToLoad;
  private volatile @Nullable Snapshot snapshot;

  Starter(Engine engine, Settings forLoading, String main) {
    this.engine = engine;
    this.forLoading = forLoading;
    this.main = main;
  }

  Isolate start(Program program, Settings settings) {
    // Loading classes costs fuel, so a guest that counts it must always load its own.
    Snapshot loaded = settings.countsFuel() ? null : snapshotIfDue();
    try {
      if (loaded != null) return loaded.start(program, settings);
    } catch (IllegalArgumentException unsuitable) {
      // The engine takes smaller heaps and more options than a snapshot does.
    }
    return engine.start(program, settings);
  }

  synchronized void noteRun(Duration cpuTime) {
    briefRuns = cpuTime.compareTo(BRIEF) < 0 ? Math.min(briefRuns + 1, RUNS_BEFORE_SNAPSHOT) : 0;
  }

  private synchronized @Nullable Snapshot snapshotIfDue() {
    if (briefRuns < RUNS_BEFORE_SNAPSHOT) return null;
    if (!hasTriedToLoad) {
      hasTriedToLoad = true;
      try {
        snapshot = engine.preload(forLoading, main);
      } catch (IsolateEndedException tooLarge) {
        // The program goes on loading its own classes.
      }
    }
    return snapshot;
  }

  @Override
  public boolean isCurrent() {
    Snapshot loaded = snapshot;
    return loaded == null || loaded.isCurrent();
  }

  @Override
  public long weight() {
    Snapshot loaded = snapshot;
    if (loaded == null) return 0;
    Footprint footprint = loaded.footprint();
    return footprint.hostHeapBytes() + footprint.nativeBytes();
  }

  @Override
  public void close() {
    Snapshot loaded = snapshot;
    if (loaded != null) loaded.close();
  }
}
