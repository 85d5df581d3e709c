package dev.belljar.vm.gc;

/**
 * The record of one collection.
 *
 * @param number counts all collections of a heap from zero
 * @param startNanos by {@link System#nanoTime}
 */
public record Pause(
    long number,
    boolean full,
    Cause cause,
    long startNanos,
    long durationNanos,
    HeapUsage before,
    HeapUsage after) {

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
