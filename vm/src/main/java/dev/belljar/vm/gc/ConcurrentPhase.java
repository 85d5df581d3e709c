package dev.belljar.vm.gc;

/**
 * The beginning or the end of work that the collector does while the guest runs.
 *
 * @param number that of the cycle, counted with the {@linkplain Pause#number pauses}
 * @param name HotSpot's
 * @param isWholeCycle whether it is the cycle itself, within which the other phases lie
 * @param startNanos by {@link System#nanoTime}
 * @param durationNanos zero at the beginning
 */
public record ConcurrentPhase(
    long number,
    String name,
    boolean isWholeCycle,
    State state,
    long startNanos,
    long durationNanos) {

  /** What has just happened to a phase. */
  public enum State {
    BEGUN,
    COMPLETED,

    /** A full collection has taken over. */
    ABORTED
  }

  public boolean completesCycle() {
    return isWholeCycle && state == State.COMPLETED;
  }
}
