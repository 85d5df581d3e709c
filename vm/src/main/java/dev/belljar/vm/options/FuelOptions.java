package dev.belljar.vm.options;

/**
 * How an isolate's work is counted.
 *
 * @param limit the most fuel that it may spend
 * @param deterministic whether its schedule, clocks and random numbers follow from the seed
 */
public record FuelOptions(long limit, boolean deterministic, long seed) {
  /** Counts, but limits nothing. */
  public static final FuelOptions COUNTING = new FuelOptions(Long.MAX_VALUE, false, 0);

  /** What the guest is told, so that it does the same work on every machine. */
  public static final int PROCESSORS = 2;
}
