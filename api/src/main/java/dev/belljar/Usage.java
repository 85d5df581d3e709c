package dev.belljar;

import java.time.Duration;

/**
 * What an isolate has used. Both times leave out what the engine does once for all isolates.
 *
 * @param cpuTime of all its threads and calls, with collections but without the host's callbacks.
 *     It is zero for a program on a dedicated engine that has no limit on it.
 * @param wallTime from its start to its end, or until now
 * @param peakHeapBytes the most that its heap has held, garbage and the snapshot's objects included
 * @param heapBytes what its heap holds now, counted likewise
 * @param collections how often its heap has been collected
 * @param threads how many are alive, without the JDK's services and those that serve calls
 * @param calls how often the host has called it, not counting calls from within callbacks
 */
public record Usage(
    Duration cpuTime,
    Duration wallTime,
    long peakHeapBytes,
    long heapBytes,
    long collections,
    int threads,
    long calls) {
  /**
   * An estimate of the host's memory that an isolate or a snapshot takes. Use it to decide how many
   * to have at once.
   *
   * @param hostHeapBytes in the heap of the JVM that Belljar runs in: classes and captured output
   * @param nativeBytes outside that heap: the guest's heap, direct memory and stacks
   */
  public record Footprint(long hostHeapBytes, long nativeBytes) {}

  /** That of something that did not run. */
  public static final Usage NONE = new Usage(Duration.ZERO, Duration.ZERO, 0, 0, 0, 0, 0);

  /** {@return the times, collections and calls since an earlier reading, with the rest as it is} */
  public Usage since(Usage earlier) {
    return new Usage(
        cpuTime.minus(earlier.cpuTime),
        wallTime.minus(earlier.wallTime),
        peakHeapBytes,
        heapBytes,
        collections - earlier.collections,
        threads,
        calls - earlier.calls);
  }
}
