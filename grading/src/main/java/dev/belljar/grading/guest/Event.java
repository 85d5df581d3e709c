package dev.belljar.grading.guest;

/** One step of JUnit's run. The texts are empty unless something went wrong. */
public record Event(Kind kind, Node node, String message, String trace) {
  /** The last two end the run, and have no node of their own. */
  public enum Kind {
    REGISTERED,
    STARTED,
    PASSED,
    FAILED,
    SKIPPED,
    OUT_OF_MEMORY,
    BROKEN,
    DONE
  }
}
