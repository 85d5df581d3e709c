package dev.belljar;

/** The collectors that an isolate can have. The manual's page on memory compares them. */
public enum GarbageCollector {
  /** One thread does all the work, in pauses. It takes the least CPU time and the least memory. */
  SERIAL,

  /** Several threads copy the young generation, and one compacts the old. */
  PAR_NEW,

  /** Several threads do all the work, in pauses. It gains only if processors are idle. */
  PARALLEL,

  /** Marks and sweeps the old generation while the guest runs, and compacts it only if it must. */
  CONCURRENT_MARK_SWEEP,

  /**
   * Marks while the guest runs, and compacts a few regions in each pause. Its pauses are shortest.
   */
  G1
}
