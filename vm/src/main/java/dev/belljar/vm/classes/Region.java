package dev.belljar.vm.classes;

/** A stretch of a thread's work that is ended by {@code try}: blocked, say, or holding handles. */
public interface Region extends AutoCloseable {
  /** A region that needs nothing done at its end. */
  Region NONE = () -> {};

  @Override
  void close();

  /**
   * Ends the inner region, and then the outer. As a default method this would keep every lambda of
   * this interface out of the host's ahead-of-time cache.
   */
  static Region nest(Region outer, Region inner) {
    if (inner == NONE) return outer;
    return () -> {
      try (outer) {
        inner.close();
      }
    };
  }
}
