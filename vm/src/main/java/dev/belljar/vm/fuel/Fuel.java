package dev.belljar.vm.fuel;

import dev.belljar.vm.options.FuelOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One isolate's count of work. Metered code spends from its thread's slice, and comes here at a
 * checkpoint when that is empty. Everything that is decided here depends on the count alone, and so
 * not on how the code is run.
 */
public final class Fuel {
  /**
   * Compiled code deoptimises at the end of a slice, and the host compiles it again whenever that
   * happens at a new place. So slices are at least this long where they can be.
   */
  private static final long LONG_SLICE = 1 << 26;

  /** Parallel threads hold no more than about this part of what is left in their slices. */
  private static final int PARTS_OF_LIMIT = 16;

  private static final long FIRST_SLICE = 1 << 12;

  /** References are cleared at least this often, and per byte of the heap at most once in 16. */
  private static final long LEAST_COLLECTION_PERIOD = 1 << 30;

  private static final int COLLECTION_PERIOD_PER_BYTE = 16;

  /** Where the virtual clock starts. */
  public static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");

  /** A file's date up to this one is old, or else the guest has set it by its own clock. */
  private static final Instant LAST_VIRTUAL_DATE = EPOCH.plus(Duration.ofDays(7));

  private final long limit;
  private final long collectionPeriod;
  private final SplittableRandom random;
  private final @Nullable Scheduler scheduler;
  private final Set<Runner> runners = new HashSet<>();

  /** What has been spent, apart from the slices that are under way. */
  private long settled;

  /** The count at the moment when the guest's own work began. */
  private long start = -1;

  private long nextCollection;
  private long finalCount = -1;
  private boolean hasMainThread;
  private @Nullable Allowance allowance;

  public Fuel(FuelOptions options, long maxHeap) {
    limit = options.limit();
    collectionPeriod = Math.max(LEAST_COLLECTION_PERIOD, COLLECTION_PERIOD_PER_BYTE * maxHeap);
    nextCollection = collectionPeriod;
    random = new SplittableRandom(options.seed());
    scheduler = options.deterministic() ? new Scheduler(random.split()) : null;
  }

  public boolean isDeterministic() {
    return scheduler != null;
  }

  /**
   * Starts the count, once the JDK has been booted or restored.
   *
   * @param clock where the snapshot has left the virtual clock
   */
  public synchronized void begin(Runner main, long clock) {
    settle(main);
    start = settled;
    nextCollection = start + collectionPeriod;
    // The JDK seeds its generators from the clock, so the seed must move that.
    if (scheduler != null)
      scheduler.setClock(settled, clock + random.nextLong(TimeUnit.SECONDS.toNanos(1)));
  }

  /** What the guest has spent. It stands still once the isolate has ended, and at the limit. */
  public synchronized long used() {
    return Math.min(limit, finalCount >= 0 ? finalCount : count());
  }

  private synchronized long count() {
    if (start < 0) return 0;
    long all = settled - start;
    for (Runner each : runners) all += each.spent();
    return all;
  }

  /** Fixes the count as the isolate ends. Returns whether it is past the limit. */
  public synchronized boolean finish() {
    if (finalCount < 0) finalCount = count();
    return finalCount > limit;
  }

  /** The kernel dates each file by the real clock, which a deterministic guest must not see. */
  public static Instant withoutRealClock(Instant date) {
    return date.isAfter(LAST_VIRTUAL_DATE) && !date.isAfter(Instant.now()) ? EPOCH : date;
  }

  /** The virtual nanoseconds since the {@link #EPOCH}. Only for the thread that has the turn. */
  public long clock(Runner runner) {
    return Objects.requireNonNull(scheduler).clock(settled + runner.spent());
  }

  /** The next number that the guest gets in place of the system's entropy. */
  public synchronized long nextRandom() {
    return random.nextLong();
  }

  /**
   * Counts a thread from now on. It must {@link #awaitTurn} before it runs.
   *
   * @param isCall whether it makes a call of the embedder's
   */
  public synchronized void admit(Runner runner, boolean isCall) {
    runner.drives = isCall || !hasMainThread;
    hasMainThread = true;
    runner.isCounted = true;
    runner.granted = runner.context.fuel = 0;
    runners.add(runner);
    if (scheduler != null) afterArrival(scheduler, scheduler.add(runner));
  }

  private void afterArrival(Scheduler turns, boolean isFirstRival) {
    Runner holder = turns.turn();
    if (holder == null) turns.pass(settled);
    // Compiled code keeps its slice in a register while it collects, so that must stay as it is.
    else if (isFirstRival && holder.isCurrentThread() && holder.mayYield()) grant(holder);
  }

  public synchronized void dismiss(Runner runner) {
    if (!runner.isCounted) return;
    settle(runner);
    runners.remove(runner);
    runner.isCounted = false;
    if (scheduler != null) scheduler.remove(runner, settled);
  }

  public void awaitTurn(Runner runner) {
    Scheduler turns = scheduler;
    if (turns != null && turns.turn() != runner) runner.parkUntil(() -> turns.turn() == runner);
    synchronized (this) {
      grant(runner);
    }
  }

  /** At a checkpoint whose slice is empty. Other threads may run meanwhile, and objects move. */
  public void refuel(Runner runner) {
    if (!runner.isCounted) {
      runner.context.fuel = LONG_SLICE;
      return;
    }
    boolean isOver;
    boolean collects;
    Allowance portions;
    synchronized (this) {
      settle(runner);
      isOver = start >= 0 && settled - start > limit;
      collects = settled >= nextCollection && runner.mayYield();
      if (collects) nextCollection = settled + collectionPeriod;
      portions = allowance;
    }
    if (isOver) runner.runOut();
    if (collects) runner.collect();
    if (portions != null && portions.left() <= 0 && runner.mayYield())
      runner.block(portions::awaitRenewal);
    yieldTurn(runner);
  }

  /** Lets the scheduler choose again, if there is one. */
  public void yieldTurn(Runner runner) {
    synchronized (this) {
      settle(runner);
      if (scheduler != null && runner.mayYield()) scheduler.pass(settled);
    }
    awaitTurn(runner);
  }

  /** Gives up the turn until {@link #wake}, or for so many virtual nanoseconds if positive. */
  public void sleep(Runner runner, long nanos) {
    synchronized (this) {
      settle(runner);
      Objects.requireNonNull(scheduler).sleep(runner, nanos, settled);
    }
    awaitTurn(runner);
  }

  public synchronized void wake(Runner runner) {
    Scheduler turns = Objects.requireNonNull(scheduler);
    if (runner.isCounted) afterArrival(turns, turns.wake(runner));
  }

  private void settle(Runner runner) {
    settled += runner.spent();
    runner.settled += runner.spent();
    runner.granted = runner.context.fuel = 0;
  }

  private void grant(Runner runner) {
    settle(runner);
    long left = start < 0 ? LONG_SLICE : limit - (settled - start);
    // One more than is left, because a guest that spends exactly its limit has not passed it.
    long slice = Math.min(LONG_SLICE - 1, left) + 1;
    if (scheduler != null) {
      slice = Math.min(slice, scheduler.slice(settled));
    } else {
      // What parallel threads have spent of their slices is not seen yet, so near the limit those
      // start short.
      long share = left / PARTS_OF_LIMIT / Math.max(1, runners.size());
      slice = Math.min(slice, FIRST_SLICE + runner.settled);
      slice = Math.max(slice, Math.min(share, nextCollection - settled));
    }
    if (allowance != null) slice = Math.min(slice, allowance.left());
    runner.granted = runner.context.fuel = Math.max(0, slice);
  }

  /**
   * From now on the whole isolate stops whenever a portion is spent.
   *
   * @param whenSpent waits, on the guest's thread, until the portion has been renewed
   * @throws IllegalStateException if there is an allowance already
   */
  public synchronized Allowance ration(Runnable whenSpent) {
    if (allowance != null) throw new IllegalStateException("The isolate has a task already");
    return allowance = new Allowance(this::count, whenSpent);
  }

  public synchronized void endRationing() {
    allowance = null;
  }

  /** The guest must stand still: at the end of a portion, or in a callback. */
  public synchronized void renew(long portion) {
    Objects.requireNonNull(allowance).renew(portion);
    regrant();
  }

  /** Counts work that the host has done for the guest, which must be in a callback. */
  public synchronized void charge(long amount) {
    settled += Math.min(amount, Long.MAX_VALUE / 2 - settled);
    regrant();
  }

  private void regrant() {
    Runner holder = scheduler == null ? null : scheduler.turn();
    if (holder != null) grant(holder);
  }
}
