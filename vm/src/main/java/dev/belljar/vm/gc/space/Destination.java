package dev.belljar.vm.gc.space;

/** Where a collection puts the objects that it copies. */
public interface Destination {
  /** Gives an empty buffer some bytes. Returns false if not even the least are left. */
  boolean fill(Buffer buffer, long least, long wanted);

  /** Takes back what is left of a buffer, which is then empty. */
  void retire(Buffer buffer);

  /** The worker that was given this destination has finished. */
  default void leave() {}
}
