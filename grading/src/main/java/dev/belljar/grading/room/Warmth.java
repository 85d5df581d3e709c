package dev.belljar.grading.room;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a run that passed its CPU limit deserves another, because its code was cold. Each
 * attempt warms the code that it reaches, so one that leaves the compilers idle is the last.
 */
public final class Warmth {
  private static final int MAX_PROGRAMS = 4096;

  /** Code that runs for less than this in all may not have been found hot yet. */
  private static final Duration LEAST_PRACTICE = Duration.ofSeconds(1);

  /** After this much, a program gets one more attempt at a time, however busy the compilers are. */
  private static final Duration MOST_PRACTICE = Duration.ofSeconds(5);

  /** The compilers count as idle if they took less than this part of the limit. */
  private static final int IDLE_FRACTION = 20;

  private static final Duration SHORTEST_ATTEMPT = Duration.ofMillis(50);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);
  private static final Duration PAUSE = Duration.ofMillis(5);

  /** Linux's line for a thread of either compiler that is running. It cuts names at 15 bytes. */
  private static final Pattern COMPILING =
      Pattern.compile("\\((C[12] Compiler|belljar-compil)[^)]*\\) R");

  private final @Nullable CompilationMXBean compilers = ManagementFactory.getCompilationMXBean();
  private final Map<Object, Duration> practice = new LinkedHashMap<>(16, 0.75f, true);

  /** The attempts at one run. */
  public final class Attempts {
    private final Object program;
    private final Duration limit;
    private long compiledBefore = compiledMillis();
    private int count = 1;

    private Attempts(Object program, Duration limit) {
      this.program = program;
      this.limit = limit;
    }

    public int count() {
      return count;
    }

    /** Call it after an attempt has passed the limit. It may wait for the compilers to finish. */
    public boolean allowAnother() throws InterruptedException {
      Duration practised = practise(program, limit);
      if (count > 1 && practised.compareTo(MOST_PRACTICE) > 0) return false;
      awaitCompilers();
      long compiled = compiledMillis() - compiledBefore;
      compiledBefore += compiled;
      boolean wasCold =
          practised.compareTo(LEAST_PRACTICE) < 0 || compiled > limit.toMillis() / IDLE_FRACTION;
      if (wasCold) count++;
      return wasCold;
    }

    /**
     * Whether the program's attempts, with one more, would stay within what warming up can need.
     */
    public boolean areCheap() {
      return practise(program, Duration.ZERO).plus(limit).compareTo(MOST_PRACTICE) < 0;
    }
  }

  /**
   * @param program equal for runs of the same code
   */
  public Attempts begin(Object program, Duration cpuLimit) {
    return new Attempts(program, cpuLimit);
  }

  private synchronized Duration practise(Object program, Duration time) {
    if (practice.size() > MAX_PROGRAMS) practice.remove(practice.keySet().iterator().next());
    // Even a tiny limit counts for something, since each attempt has costs of its own.
    boolean isTiny = time.isPositive() && time.compareTo(SHORTEST_ATTEMPT) < 0;
    return practice.merge(program, isTiny ? SHORTEST_ATTEMPT : time, Duration::plus);
  }

  private long compiledMillis() {
    return compilers == null ? 0 : compilers.getTotalCompilationTime();
  }

  private static void awaitCompilers() throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    while (isCompiling() && System.nanoTime() - deadline < 0) Thread.sleep(PAUSE);
  }

  private static boolean isCompiling() {
    try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
      return threads.anyMatch(Warmth::isCompiling);
    } catch (IOException | UncheckedIOException unknown) {
      return false;
    }
  }

  private static boolean isCompiling(Path thread) {
    try {
      return COMPILING.matcher(Files.readString(thread.resolve("stat"))).find();
    } catch (IOException ended) {
      return false;
    }
  }
}
