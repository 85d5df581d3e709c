package dev.belljar.vm.gc;

import org.jspecify.annotations.Nullable;

/** The collectors that a heap can have. */
public enum Collector {
  SERIAL("UseSerialGC", "Serial"),
  PAR_NEW("UseParNewGC", "ParNew"),
  PARALLEL("UseParallelGC", "Parallel");

  private final String flag;
  private final String label;

  Collector(String flag, String label) {
    this.flag = flag;
    this.label = label;
  }

  /** The name of the {@code -XX} switch that chooses it. */
  public String flag() {
    return flag;
  }

  /** HotSpot's name for it. */
  public String label() {
    return label;
  }

  /** Null if the name is no collector's switch. */
  public static @Nullable Collector ofFlag(String name) {
    for (Collector each : values()) if (each.flag.equals(name)) return each;
    return null;
  }
}
