package dev.belljar.vm.compiler;

import dev.belljar.vm.options.ExecutionMode;

/**
 * When to compile, in one execution mode.
 *
 * @param methodHeat calls, with loop iterations counting an eighth each
 * @param loopIterations jumps back to one header, before the running activation moves to compiled
 *     code
 * @param callsDespiteLoopEntry a method that has loop entries is not compiled whole for fewer calls
 * @param exits how often a first version may exit before it is replaced; each later one may twice
 *     as often
 * @param guesses whether there is a profile to go by, so that code which has not run is left out
 * @param inBackground whether the guest goes on meanwhile
 */
record Thresholds(
    int methodHeat,
    int loopIterations,
    int callsDespiteLoopEntry,
    int exits,
    boolean guesses,
    boolean inBackground) {
  /** What any compilation costs, as a number of instructions that would cost as much again. */
  private static final int OVERHEAD = 40;

  /** A tiny method saves little on each call, and will mostly be inlined. */
  int heatFor(int instructions) {
    return inBackground
        ? methodHeat + methodHeat * OVERHEAD / Math.max(1, instructions)
        : methodHeat;
  }

  static Thresholds of(ExecutionMode mode) {
    return switch (mode) {
      // The host takes as long to compile a method as we take to interpret it some thousand times.
      case MIXED -> new Thresholds(1500, 20_000, 200, 200, true, true);
      case COMPILE_EARLY -> new Thresholds(40, 100, 0, 3, true, false);
      case COMPILE_ALL -> new Thresholds(0, 100, 0, 200, false, false);
      case INTERPRET -> throw new IllegalArgumentException("nothing is compiled");
    };
  }
}
