package dev.belljar.vm.fuel;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives the turn to one thread of an isolate at a time. It passes when a slice of fuel is spent or
 * the thread waits for another, and a seeded generator chooses who gets it. Input and output take
 * no turn and no time.
 *
 * <p>The fuel's monitor guards this class, and gives it the count as {@code work}.
 */
final class Scheduler {
  /**
   * Slices are first short enough to interleave small programs. They grow, as switches are slow.
   */
  private static final int SHORTEST_SHIFT = 4;

  private static final int FIRST_LONGEST_SHIFT = 12;
  private static final int LONGEST_SHIFT = 22;
  private static final int SLICES_PER_DOUBLING = 64;

  /** Ends a sleep. Those of the same time ring in the order in which they were set. */
  record Alarm(long time, long order, Runner sleeper) implements Comparable<Alarm> {
    @Override
    public int compareTo(Alarm other) {
      return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
    }
  }

  private final SplittableRandom random;
  private final List<Runner> runnable = new ArrayList<>();
  private final NavigableSet<Alarm> alarms = new TreeSet<>();
  private volatile @Nullable Runner turn;
  private int drivers;
  private long alarmsSet;
  private long contendedSlices;

  /** The clock, less the work: the time that has been skipped while all threads slept. */
  private long skipped;

  Scheduler(SplittableRandom random) {
    this.random = random;
  }

  @Nullable Runner turn() {
    return turn;
  }

  /** Nanoseconds. One unit of fuel takes one. */
  long clock(long work) {
    return work + skipped;
  }

  void setClock(long work, long time) {
    skipped = time - work;
  }

  /** Returns whether the thread that has the turn has thereby got its first rival. */
  boolean add(Runner runner) {
    if (runner.drives) drivers++;
    return makeRunnable(runner);
  }

  private boolean makeRunnable(Runner runner) {
    if (runner.alarm != null) alarms.remove(runner.alarm);
    runner.alarm = null;
    runner.isAsleep = false;
    runnable.add(runner);
    return runnable.size() == 2;
  }

  void remove(Runner runner, long work) {
    if (runner.drives) drivers--;
    if (runner.alarm != null) alarms.remove(runner.alarm);
    runnable.remove(runner);
    if (turn == runner) pass(work);
  }

  /** Returns as {@link #add} does. */
  boolean wake(Runner runner) {
    if (runner.isAsleep) return makeRunnable(runner);
    runner.hasWakeUp = true;
    return false;
  }

  /**
   * @param nanos zero to sleep until it is woken
   */
  void sleep(Runner runner, long nanos, long work) {
    if (runner.hasWakeUp) {
      runner.hasWakeUp = false;
      return;
    }
    long time = clock(work) + nanos;
    if (nanos > 0 && time > 0) alarms.add(runner.alarm = new Alarm(time, alarmsSet++, runner));
    runner.isAsleep = true;
    runnable.remove(runner);
    pass(work);
  }

  /** Chooses who runs next. Between the calls of an embedder nobody does. */
  void pass(long work) {
    if (drivers > 0 && runnable.isEmpty() && !alarms.isEmpty())
      skipped += Math.max(0, alarms.first().time() - clock(work));
    while (!alarms.isEmpty() && alarms.first().time() <= clock(work))
      makeRunnable(alarms.first().sleeper());
    Runner previous = turn;
    Runner next =
        drivers == 0 || runnable.isEmpty()
            ? null
            : runnable.get(runnable.size() == 1 ? 0 : random.nextInt(runnable.size()));
    turn = next;
    if (next != null && next != previous) next.unpark();
  }

  /** The most fuel that the thread which has the turn may spend before it passes again. */
  long slice(long work) {
    long untilAlarm = alarms.isEmpty() ? Long.MAX_VALUE : alarms.first().time() - clock(work);
    if (runnable.size() < 2) return untilAlarm;
    long longest =
        Math.min(LONGEST_SHIFT, FIRST_LONGEST_SHIFT + contendedSlices++ / SLICES_PER_DOUBLING);
    long least = 1L << random.nextLong(SHORTEST_SHIFT, longest);
    return Math.min(untilAlarm, least + random.nextLong(least));
  }
}
