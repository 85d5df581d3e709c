package dev.belljar.vm.runtime;

/** Looks at a heap before its {@code OutOfMemoryError} unwinds the frames that fill it. */
public interface ExhaustionObserver {
  /**
   * Must not allocate in the guest's heap.
   *
   * @param area the error's message
   */
  void exhausted(GuestThread thread, String area);
}
