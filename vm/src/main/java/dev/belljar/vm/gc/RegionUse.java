package dev.belljar.vm.gc;

/**
 * What one of G1's regions holds.
 *
 * @param used bytes, dead ones included
 */
public record RegionUse(Kind kind, long used) {
  /** The role of a region. */
  public enum Kind {
    FREE,
    EDEN,
    SURVIVOR,
    OLD,

    /** An old region that a mixed collection is to empty. */
    CANDIDATE,

    /** Holds all or part of one object that is larger than half a region. */
    HUMONGOUS
  }
}
