package dev.belljar.vm.gc;

/** What a heap needs from the VM in order to work on other threads than the guest's. */
public interface Crew {
  /** Runs a task on one of the engine's collector threads, at the guest's expense. */
  void execute(Runnable task);

  /** How many threads can work at once. */
  int processors();

  /** Has a thread of the guest call {@link Heap#advanceCycle} at its next safepoint. */
  void requestPause();

  boolean hasEnded();
}
