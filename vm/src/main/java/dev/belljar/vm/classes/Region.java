package dev.belljar.vm.classes;

/** A stretch of a thread's work that is ended by {@code try}: blocked, say, or holding handles. */
public interface Region extends AutoCloseable {
  /** A region that needs nothing done at its end. */
  Region NONE = () -> {};

  @Override
  void close();

  /** Ends the inner region, and then this one. */
  default Region around(Region inner) {
    if (inner == NONE) return this;
    return () -> {
      try (this) {
        inner.close();
      }
    };
  }
}
