package dev.belljar.vm.gc;

/** How full the heap's pools are at one moment. Frozen objects count as old. */
public record HeapUsage(Pool eden, Pool survivors, Pool old) {
  /**
   * Sizes in bytes.
   *
   * @param committed what the pool may come to hold before it is collected or grows
   */
  public record Pool(long used, long committed, long max) {}

  public long used() {
    return eden.used + survivors.used + old.used;
  }

  public long committed() {
    return eden.committed + survivors.committed + old.committed;
  }
}
