package dev.belljar.vm.gc.plan;

/** A cost that is measured again and again. Recent measurements count most. */
final class Estimate {
  private static final double WEIGHT = 0.3;

  private double mean;
  private double deviation;

  void add(double value) {
    if (mean == 0) mean = value;
    deviation += WEIGHT * (Math.abs(value - mean) - deviation);
    mean += WEIGHT * (value - mean);
  }

  /** What the next measurement is unlikely to exceed. Zero before the first. */
  double high() {
    return mean * 1.1 + 2 * deviation;
  }
}
