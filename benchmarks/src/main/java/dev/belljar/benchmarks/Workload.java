package dev.belljar.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One row of the table.
 *
 * @param name what the row is called
 * @param kind how it is timed
 * @param classPath the folder of its classes, then its libraries
 * @param command the main class and its arguments, less the number of seconds
 */
record Workload(String name, Kind kind, List<Path> classPath, List<String> command) {
  static final int STARTS = 10;

  /** A JVM that is slow to start gets fewer starts: the first, and what fits into this time. */
  static final Duration TIME_FOR_STARTS = Duration.ofSeconds(10);

  /** For start-up and the last round, on top of the time that was asked for. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  enum Kind {
    /** Times its own rounds, and counts towards the mean. */
    KERNEL,
    /** Times its own rounds, but is too unlike the kernels to share a mean with them. */
    PROGRAM,
    /** The whole process is timed, and its output is the checksum. */
    START
  }

  /** Whether the word is part of its name, or of its class's. */
  boolean matches(String word) {
    return name.contains(word) || command.getFirst().contains(word);
  }

  Result measure(Jvm jvm, double seconds) throws IOException, InterruptedException {
    try {
      if (kind == Kind.START) {
        return measureStarts(jvm);
      }
      List<String> arguments = new ArrayList<>(command);
      arguments.add(Double.toString(seconds));
      return Result.parse(jvm.run(classPath, arguments, GRACE.plusSeconds((long) seconds)).text());
    } catch (Jvm.Failure failure) {
      return new Result.Failed(String.valueOf(failure.getMessage()));
    }
  }

  private Result measureStarts(Jvm jvm) throws IOException, InterruptedException, Jvm.Failure {
    Jvm.Output first = jvm.run(classPath, command, GRACE);
    long best = first.wallTime().toNanos();
    long start = System.nanoTime();
    for (int i = 1; i < STARTS && System.nanoTime() - start < TIME_FOR_STARTS.toNanos(); i++) {
      best = Math.min(best, jvm.run(classPath, command, GRACE).wallTime().toNanos());
    }
    return new Result.Timed(first.text(), first.wallTime().toNanos() / 1e6, best / 1e6);
  }
}
