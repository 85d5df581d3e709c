package dev.belljar.vm.gc;

import org.jspecify.annotations.Nullable;

/** The collectors that a heap can have. */
public enum Collector {
  SERIAL("UseSerialGC", "Serial", "DefNew", "Tenured"),
  PAR_NEW("UseParNewGC", "ParNew", "ParNew", "Tenured"),
  PARALLEL("UseParallelGC", "Parallel", "PSYoungGen", "ParOldGen"),
  CONCURRENT_MARK_SWEEP("UseConcMarkSweepGC", "Concurrent Mark Sweep", "ParNew", "CMS"),
  G1("UseG1GC", "G1", "Young", "Old");

  private final String flag;
  private final String label;
  private final String youngLabel;
  private final String oldLabel;

  Collector(String flag, String label, String youngLabel, String oldLabel) {
    this.flag = flag;
    this.label = label;
    this.youngLabel = youngLabel;
    this.oldLabel = oldLabel;
  }

  /** The name of the {@code -XX} switch that chooses it. */
  public String flag() {
    return flag;
  }

  /** HotSpot's name for it. */
  public String label() {
    return label;
  }

  /** HotSpot's name for its young generation. */
  public String youngLabel() {
    return youngLabel;
  }

  public String oldLabel() {
    return oldLabel;
  }

  /** Whether it marks while the guest runs. */
  public boolean isConcurrent() {
    return this == CONCURRENT_MARK_SWEEP || this == G1;
  }

  /** Whether it needs {@link Barrier#beforeStore}, which compiled code otherwise leaves out. */
  public boolean marksFromSnapshot() {
    return this == G1;
  }

  /** Null if the name is no collector's switch. */
  public static @Nullable Collector ofFlag(String name) {
    for (Collector each : values()) if (each.flag.equals(name)) return each;
    return null;
  }
}
