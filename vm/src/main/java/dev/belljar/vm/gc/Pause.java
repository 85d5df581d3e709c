package dev.belljar.vm.gc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record of one collection.
 *
 * @param number counts all collections of a heap from zero
 * @param startNanos by {@link System#nanoTime}
 */
public record Pause(
    long number,
    Kind kind,
    Cause cause,
    long startNanos,
    long durationNanos,
    HeapUsage before,
    HeapUsage after,
    @Nullable Copying copying) {

  /** What a pause is for. */
  public enum Kind {
    YOUNG,
    FULL
  }

  /**
   * What a pause that copies has left in the young generation.
   *
   * @param failed whether some objects found no room, and stayed where they were
   * @param bytesByAge from age zero, which no survivor has
   * @param desiredSurvivorBytes the size at which survivors are promoted early
   * @param tenuringThreshold the age at which the next collection promotes
   */
  public record Copying(
      boolean failed, List<Long> bytesByAge, long desiredSurvivorBytes, int tenuringThreshold) {}

  public boolean full() {
    return kind == Kind.FULL;
  }

  public boolean failed() {
    return copying != null && copying.failed;
  }

  /** Why the heap was collected. */
  public enum Cause {
    ALLOCATION_FAILURE("Allocation Failure"),
    REQUESTED("System.gc()"),
    METASPACE_THRESHOLD("Metadata GC Threshold"),
    METASPACE_EXHAUSTED("Metadata GC Clear Soft References"),
    INSPECTION("Heap Inspection Initiated GC");

    private final String label;

    Cause(String label) {
      this.label = label;
    }

    /** HotSpot's words for it. */
    public String label() {
      return label;
    }
  }
}
