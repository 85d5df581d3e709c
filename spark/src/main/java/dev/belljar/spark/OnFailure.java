package dev.belljar.spark;

/** What becomes of a row on which a function throws or passes a limit. */
public enum OnFailure {
  /** Its task fails, and after Spark's retries the query does. */
  FAIL_QUERY,

  /**
   * Each result is a struct of {@code value} and {@code error}. Such a row has a null value, and
   * the reason as its error.
   */
  NULL_WITH_ERROR
}
