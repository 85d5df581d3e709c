package dev.belljar.vm.memory;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where an isolate's threads hand in the references that a concurrent marker must not miss. See
 * {@link Barrier}.
 */
public final class SnapshotLog {
  /** Null unless a marker is at work. It changes only while the world is stopped. */
  @Nullable Consumer<int[]> marker;

  /** The marker is called on any thread, with references that it may keep. */
  public void open(Consumer<int[]> newMarker) {
    marker = newMarker;
  }

  /** Every thread must have {@linkplain Mutator#flushLog flushed} its own part. */
  public void close() {
    marker = null;
  }
}
