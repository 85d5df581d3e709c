package dev.belljar;

import java.time.Duration;

/**
 * What an isolate has used. Both times leave out what the engine does once for all isolates.
 *
 * @param cpuTime of all its threads, collections included; calls shorter than 5 ms are sampled. It
 *     is zero for a program on a dedicated engine that has no limit on it.
 * @param wallTime from its start to its end, or until now
 * @param peakHeapBytes the most that its heap has held, garbage and the snapshot's objects included
 */
public record Usage(Duration cpuTime, Duration wallTime, long peakHeapBytes) {
  /**
   * An estimate of the host's memory that an isolate or a snapshot takes. Use it to decide how many
   * to have at once.
   *
   * @param hostHeapBytes in the heap of the JVM that Belljar runs in: classes and captured output
   * @param nativeBytes outside that heap: the guest's heap, direct memory and stacks
   */
  public record Footprint(long hostHeapBytes, long nativeBytes) {}

  /** That of something that did not run. */
  public static final Usage NONE = new Usage(Duration.ZERO, Duration.ZERO, 0);

  /** {@return the times since an earlier reading, with the peak of the whole life} */
  public Usage since(Usage earlier) {
    return new Usage(
        cpuTime.minus(earlier.cpuTime), wallTime.minus(earlier.wallTime), peakHeapBytes);
  }
}
