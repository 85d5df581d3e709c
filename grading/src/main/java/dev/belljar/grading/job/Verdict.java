package dev.belljar.grading.job;

import dev.belljar.Outcome;
import java.util.Locale;

/** What became of a job or a test. */
public enum Verdict {
  PASSED,
  FAILED,
  SKIPPED,
  EXITED,
  THREW,
  MEMORY_LIMIT,
  CPU_LIMIT,
  TIME_LIMIT,
  OUTPUT_LIMIT,
  FUEL_LIMIT,
  KILLED,
  CRASHED,
  COMPILE_ERROR,
  INVALID;

  private final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

  public static Verdict of(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Exited _ -> EXITED;
      case Outcome.Threw _ -> THREW;
      case Outcome.OutOfMemory _ -> MEMORY_LIMIT;
      case Outcome.Exceeded(Outcome.Limit limit) -> valueOf(limit.name() + "_LIMIT");
      case Outcome.Killed _ -> KILLED;
      case Outcome.Crashed _ -> CRASHED;
    };
  }

  /** As results spell it, such as {@code cpu-limit}. */
  @Override
  public String toString() {
    return word;
  }
}
