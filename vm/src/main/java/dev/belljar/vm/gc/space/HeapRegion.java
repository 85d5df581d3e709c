package dev.belljar.vm.gc.space;

import dev.belljar.vm.gc.RegionKind;

/** One of the equal parts of G1's heap. */
public final class HeapRegion {
  public final int index;
  public final Space space;
  RegionKind kind = RegionKind.FREE;

  /** In the first region of a humongous object, how many regions that has. Otherwise zero. */
  int run;

  /**
   * Whether an old object has been seen to refer to this humongous one. If none has, a young
   * collection finds all references to it, and can free it.
   */
  public boolean isHeldByOld;

  HeapRegion(int index, Space space) {
    this.index = index;
    this.space = space;
  }

  public RegionKind kind() {
    return kind;
  }

  public boolean isYoung() {
    return kind == RegionKind.EDEN || kind == RegionKind.SURVIVOR;
  }

  public boolean startsHumongous() {
    return run > 0;
  }

  public long start() {
    return space.start();
  }
}
