package dev.belljar.vm.gc;

import org.jspecify.annotations.Nullable;

/**
 * How full the heap's pools are at one moment. Frozen objects count as old.
 *
 * @param regions null unless the collector is G1
 */
public record HeapUsage(Pool eden, Pool survivors, Pool old, @Nullable RegionCounts regions) {
  /** As a pool's maximum: G1's young pools have none of their own. */
  public static final long UNDEFINED = -1;

  public HeapUsage(Pool eden, Pool survivors, Pool old) {
    this(eden, survivors, old, null);
  }

  /** How many regions are in use. */
  public record RegionCounts(int eden, int survivors, int old, int humongous) {}

  /**
   * Sizes in bytes.
   *
   * @param committed what the pool may come to hold before it is collected or grows
   */
  public record Pool(long used, long committed, long max) {}

  /** Eden and the survivors together. */
  public Pool young() {
    return new Pool(
        eden.used + survivors.used,
        eden.committed + survivors.committed,
        eden.max == UNDEFINED ? UNDEFINED : eden.max + survivors.max);
  }

  public long used() {
    return eden.used + survivors.used + old.used;
  }

  public long committed() {
    return eden.committed + survivors.committed + old.committed;
  }
}
