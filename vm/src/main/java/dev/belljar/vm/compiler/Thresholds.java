package dev.belljar.vm.compiler;

import dev.belljar.vm.options.ExecutionMode;

/**
 * When to compile, in one execution mode.
 *
 * @param methodHeat the {@link MethodProfile#heat} at which a method is compiled
 * @param loopIterations the jumps back to one header after which a loop gets OSR code
 * @param loopPeriod a power of two: the interpreter asks for OSR code every so many iterations
 * @param callsDespiteOsr a method that has OSR code is not compiled whole for fewer calls
 * @param deopts how often a first version may deoptimise before it is replaced. Each later version
 *     may do so twice as often as the one before
 * @param speculates whether there is a profile to go by, so that unreached code is left out
 * @param inBackground whether the guest goes on while its code is compiled
 */
record Thresholds(
    int methodHeat,
    int loopIterations,
    int loopPeriod,
    int callsDespiteOsr,
    int deopts,
    boolean speculates,
    boolean inBackground) {
  /** The fixed cost of a compilation, as the number of instructions that cost as much. */
  private static final int OVERHEAD = 40;

  /** The heat up to which a method is taken to be starting up. */
  int startUpHeat() {
    return methodHeat / 8;
  }

  /** The heat for a method of the {@link HotList}: enough to forget its start-up. */
  int listedHeat() {
    return 2 * (startUpHeat() + 1);
  }

  /** A tiny method must be hotter: it saves little on each call, and will mostly be inlined. */
  int heatFor(int instructions) {
    return inBackground
        ? methodHeat + methodHeat * OVERHEAD / Math.max(1, instructions)
        : methodHeat;
  }

  /** OSR code is replaced sooner, because each deoptimisation costs it a whole loop period. */
  int deoptsFor(boolean isOsr) {
    return isOsr ? Math.ceilDiv(deopts, 8) : deopts;
  }

  static Thresholds of(ExecutionMode mode) {
    return switch (mode) {
      // The host takes as long to compile a method as we take to interpret it some thousand times.
      case MIXED -> new Thresholds(1500, 20_000, 256, 200, 200, true, true);
      case COMPILE_EARLY -> new Thresholds(40, 100, 8, 0, 3, true, false);
      case COMPILE_ALL -> new Thresholds(0, 100, 8, 0, 200, false, false);
      case INTERPRET -> throw new IllegalArgumentException("nothing is compiled");
    };
  }
}
