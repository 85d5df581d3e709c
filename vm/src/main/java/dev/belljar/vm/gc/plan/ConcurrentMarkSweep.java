package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.gc.Pause.Failure;
import dev.belljar.vm.gc.Pause.Kind;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.plan.Cycle.Phase;
import dev.belljar.vm.gc.plan.Cycle.Stop;
import dev.belljar.vm.gc.space.Destination;
import dev.belljar.vm.gc.space.FreeLists;
import dev.belljar.vm.gc.trace.Marking;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Ref;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * CMS: ParNew's young generation, and an old one that is marked and swept while the guest runs.
 *
 * <p>The marking is by incremental update. Each young collection notes which cards of old space
 * were dirty, and the marker scans those again. The remark follows a young collection, so it has
 * only the roots, the survivors and the last of those cards left to look at. Nothing is compacted
 * unless old space fills first, or is too fragmented to promote into.
 */
final class ConcurrentMarkSweep extends Generational {

  /** Young collections add cards all the time, so precleaning does not wait for the last. */
  private static final int MOST_COLLECTIONS_IN_PRECLEAN = 3;

  private final CyclePolicy cyclePolicy;
  private FreeLists freeLists;

  /** Null from the remark until the next initial mark. */
  private @Nullable Marking marking;

  /** The cards that have changed since the marker may have seen them: the mod-union table. */
  private final BitSet modified = new BitSet();

  private long precleanUntil;
  private long liveBytes;

  /** Set if a pause had to sweep. The next cycle cannot start until someone has ended this one. */
  private volatile boolean isSweepLate;

  ConcurrentMarkSweep(Parts parts) {
    super(parts);
    freeLists = new FreeLists(heap, old);
    cyclePolicy = new CyclePolicy(options, oldExtent());
  }

  private long oldUsed() {
    return oldExtent() - freeLists.freeBytes();
  }

  private long capacity() {
    return Math.max(oldExtent(), policy.oldCapacity(oldUsed()));
  }

  private long threshold() {
    long whole = max() - Math.min(geometry.maxEden() + geometry.maxSurvivor(), max() / 2);
    return cyclePolicy.threshold(capacity(), whole, policy.eden.get());
  }

  @Override
  boolean isOldDue(long size) {
    return !cycle.isRunning() && oldUsed() + size > threshold();
  }

  @Override
  boolean isBehind() {
    return isSweepLate || cyclePolicy.isBehind();
  }

  @Override
  long allocateOld(long size) {
    long address = freeLists.allocateInHole(size);
    if (address == 0) address = super.allocateOld(size);
    cyclePolicy.oldSpaceGrew(oldUsed(), capacity());
    return address;
  }

  @Override
  long bytesInHoles() {
    return freeLists.freeBytes();
  }

  @Override
  boolean collectYoung(Roots roots, long size) {
    policy.eden.accommodate(size);
    if (!tryScavenge(roots, Cause.ALLOCATION_FAILURE)) return false;
    if (marking != null) {
      // Promoted objects are not marked, and may be reachable only from the young ones.
      marking.visitYoung(youngSpan(survivors));
      roots.updateStrong(this::shade);
    } else if (isOldDue(isLarge(size) ? size : 0)) {
      initialMark(roots);
    }
    return true;
  }

  private @Ref int shade(@Ref int object) {
    marking().shade(object);
    return object;
  }

  private boolean tryScavenge(Roots roots, Cause cause) {
    if (freeLists.sweepUntil(eden.used() + survivors.used())) isSweepLate = true;
    old.setEnd(Geometry.HEAP_START + capacity());
    boolean succeeded =
        policy.expectedPromotion() <= freeLists.availableBytes() && scavenge(roots, cause);
    old.setEnd(geometry.youngStart());
    cyclePolicy.oldSpaceGrew(oldUsed(), capacity());
    return succeeded;
  }

  @Override
  void takeOldCards(IntStack cards) {
    int first = cards.size();
    super.takeOldCards(cards);
    for (int i = first; marking != null && i < cards.size(); i++) modified.set(cards.get(i));
  }

  @Override
  Destination newOldDestination() {
    return freeLists.newDestination();
  }

  @Override
  boolean beginCycle(Roots roots, Cause cause) {
    policy.ageing.promoteAll();
    if (tryScavenge(roots, cause)) initialMark(roots);
    else collectFull(roots, cause, false);
    return true;
  }

  private void initialMark(Roots roots) {
    cycle.open("Concurrent Cycle");
    Start start = startPause(roots);
    cyclePolicy.cycleStarted(oldUsed());
    isSweepLate = false;
    marking = newMarking(roots, geometry.youngStart());
    marking.visitRoots(roots);
    marking.visitYoung(youngSpan(survivors));
    finishPause(roots, start, Kind.INITIAL_MARK, Cause.CMS_INITIAL_MARK, null, null);
    cycle.start(
        new Phase("Concurrent Mark", this::mark),
        new Phase("Concurrent Preclean", this::preclean),
        new Stop(this::remark),
        new Phase("Concurrent Sweep", this::sweep),
        new Phase("Concurrent Reset", this::clearMarks));
  }

  private Marking marking() {
    return Objects.requireNonNull(marking);
  }

  private boolean mark(BooleanSupplier timeIsUp) {
    boolean done = marking().proceed(timeIsUp);
    cyclePolicy.marked(marking().markedBytes());
    precleanUntil = history.count() + MOST_COLLECTIONS_IN_PRECLEAN;
    return done;
  }

  private boolean preclean(BooleanSupplier timeIsUp) {
    while (marking().proceed(timeIsUp)) {
      if (modified.isEmpty() || history.count() >= precleanUntil) return true;
      if (timeIsUp.getAsBoolean()) return false;
      marking().revisit(modified, timeIsUp);
    }
    return false;
  }

  private void remark(Roots roots) {
    if (!tryScavenge(roots, Cause.CMS_FINAL_REMARK)) {
      collectFull(roots, Cause.ALLOCATION_FAILURE, false);
      return;
    }
    Start start = startPause(roots);
    marking().revisitRoots(roots);
    marking().visitYoung(youngSpan(survivors));
    marking().revisit(modified, () -> false);
    marking().finish(roots);
    liveBytes = heap.frozenEnd() - Geometry.HEAP_START + marking().markedBytes();
    marking = null;
    freeLists.beginSweep();
    finishPause(roots, start, Kind.REMARK, Cause.CMS_FINAL_REMARK, null, null);
  }

  private boolean sweep(BooleanSupplier timeIsUp) {
    while (freeLists.sweepSome()) if (timeIsUp.getAsBoolean()) return false;
    cyclePolicy.cycleFinished(liveBytes);
    return true;
  }

  @Override
  @Nullable Failure abandonCycle(Roots roots, Cause cause) {
    marking = null;
    modified.clear();
    return cause == Cause.ALLOCATION_FAILURE ? Failure.CONCURRENT_MODE : null;
  }

  @Override
  void compact(Roots roots, Cause cause, Start start) {
    super.compact(roots, cause, start);
    startAfresh();
  }

  @Override
  void restart() {
    super.restart();
    startAfresh();
  }

  private void startAfresh() {
    freeLists = new FreeLists(heap, old);
    cyclePolicy.afterFull(oldExtent());
  }

  @Override
  public HeapUsage usage() {
    return usage(oldUsed(), threshold());
  }
}
