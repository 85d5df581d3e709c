package dev.belljar.vm.gc;

/** The role of one of G1's regions. */
public enum RegionKind {
  FREE,
  EDEN,
  SURVIVOR,
  OLD,
  /** An old region that a mixed collection is to empty. */
  CANDIDATE,
  /** Holds all or part of one object that is larger than half a region. */
  HUMONGOUS
}
