package dev.belljar.benchmarks;

/** A JVM in a comparison, and for how long it repeats each workload. */
record Contender(Jvm jvm, double seconds) {
  /** The places in a comparison, in the order of the table's columns. */
  enum Role {
    HOTSPOT,
    BELLJAR,
    LIBRARY,
    XINT,
    ESPRESSO;

    /** An interpreter has nothing to warm up, and Espresso must first warm up its own compiler. */
    double secondsGiven(double usual) {
      return switch (this) {
        case HOTSPOT, BELLJAR, LIBRARY -> usual;
        case XINT -> Math.min(usual, 1);
        case ESPRESSO -> Math.max(usual, 60);
      };
    }
  }
}
