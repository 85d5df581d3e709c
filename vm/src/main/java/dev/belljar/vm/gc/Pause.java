package dev.belljar.vm.gc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record of one stop of the world.
 *
 * @param number counts a heap's collections from zero. The pauses of a cycle share its number
 * @param startNanos by {@link System#nanoTime}
 * @param ages null unless the pause has copied
 */
public record Pause(
    long number,
    Kind kind,
    Cause cause,
    long startNanos,
    long durationNanos,
    HeapUsage before,
    HeapUsage after,
    @Nullable Failure failure,
    @Nullable Ages ages) {

  /** What a pause is for. */
  public enum Kind {
    YOUNG("Young"),
    /** A young collection of G1's that also starts a cycle. */
    CONCURRENT_START("Concurrent Start"),
    /** A young collection of G1's that takes some old regions along. */
    MIXED("Mixed"),
    FULL("Full"),
    INITIAL_MARK("Initial Mark"),
    REMARK("Remark"),
    CLEANUP("Cleanup");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    /** HotSpot's words for it. */
    public String label() {
      return label;
    }

    public boolean isMinor() {
      return this == YOUNG || this == CONCURRENT_START || this == MIXED;
    }
  }

  /** Why the heap was collected. */
  public enum Cause {
    ALLOCATION_FAILURE("Allocation Failure"),
    REQUESTED("System.gc()"),
    METASPACE_THRESHOLD("Metadata GC Threshold"),
    METASPACE_EXHAUSTED("Metadata GC Clear Soft References"),
    INSPECTION("Heap Inspection Initiated GC"),
    CMS_INITIAL_MARK("CMS Initial Mark"),
    CMS_FINAL_REMARK("CMS Final Remark"),
    G1_EVACUATION("G1 Evacuation Pause"),
    G1_HUMONGOUS("G1 Humongous Allocation"),
    G1_COMPACTION("G1 Compaction Pause"),
    CYCLE("No GC");

    private final String label;

    Cause(String label) {
      this.label = label;
    }

    /** HotSpot's words for it. */
    public String label() {
      return label;
    }
  }

  /** How a collector has fallen behind the guest. */
  public enum Failure {
    /** Old space had no room for a survivor, so a full collection follows. */
    PROMOTION("Promotion failed"),

    /** Old space filled before the cycle had freed it, so this is a full collection. */
    CONCURRENT_MODE("Concurrent mode failure"),

    /** No region was free, so some objects have stayed, and their regions are now old. */
    EVACUATION("To-space exhausted");

    private final String label;

    Failure(String label) {
      this.label = label;
    }

    /** HotSpot's words for it. */
    public String label() {
      return label;
    }
  }

  /**
   * What is left in the young generation.
   *
   * @param bytes by age, from zero, which no survivor has
   * @param desiredBytes the size past which survivors are promoted early
   * @param threshold the age at which the next collection promotes
   */
  public record Ages(List<Long> bytes, long desiredBytes, int threshold) {}

  public boolean full() {
    return kind == Kind.FULL;
  }
}
