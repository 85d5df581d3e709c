package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.gc.RegionKind;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.plan.Candidates.Candidate;
import dev.belljar.vm.gc.plan.Cycle.Phase;
import dev.belljar.vm.gc.plan.Cycle.Step;
import dev.belljar.vm.gc.plan.Cycle.Stop;
import dev.belljar.vm.gc.plan.Plan.Start;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.HeapRegion;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.Regions;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.trace.CardScanner;
import dev.belljar.vm.gc.trace.Marking;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Ref;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;

/**
 * One concurrent cycle of G1's. It marks what was reachable when it began, which {@link Barrier}
 * keeps within its sight, and takes all that is newer for granted. Then it counts what is live in
 * each old region, chooses the candidates, and builds their remembered sets.
 */
final class SnapshotCycle {
  /** A thread that finds more of the log waiting than this has to help. */
  private static final int LONGEST_BACKLOG = 256;

  /** So much of a region is scanned at a time. */
  private static final long STEP = 64 << 10;

  private final GarbageFirst plan;
  private final Metadata heap;
  private final Regions regions;
  private final Marking marking;
  private final Queue<int[]> log = new LinkedBlockingQueue<>();

  /** The regions that were old at the remark, in order, until they have been swept. */
  private final Deque<HeapRegion> unswept = new ArrayDeque<>();

  private final List<Candidate> marked = new ArrayList<>();
  private final List<HeapRegion> dead = new ArrayList<>();

  /** What is yet to be searched for references to the candidates. */
  private final Deque<Span> unscanned = new ArrayDeque<>();

  private final CardScanner scanner;

  /** How much of the first of those has been. */
  private long scanned;

  private long liveBytes;

  /** Must follow a young collection at once. */
  SnapshotCycle(GarbageFirst plan, Roots roots) {
    this.plan = plan;
    heap = plan.heap;
    regions = plan.regions;
    marking = plan.newMarking(roots, heap.geometry.heapEnd());
    scanner =
        new CardScanner(heap, heap.frozenEnd(), heap.geometry.heapEnd(), plan.candidates::remember);
    plan.promotion.leaveRegion();
    regions.markNewRegions(true);
    List<HeapRegion> survivors = regions.inUse();
    survivors.removeIf(region -> !region.isYoung());
    for (HeapRegion each : survivors)
      heap.live.markAll(each.start(), regions.startOf(each.index + 1));
    marking.visitRoots(roots);
    for (HeapRegion each : survivors) marking.visitYoung(Generational.youngSpan(each.space));
    heap.memory.snapshotLog().open(this::receive);
  }

  Step[] steps() {
    return new Step[] {
      new Phase("Concurrent Mark", this::mark),
      new Stop(this::remark),
      new Phase("Concurrent Scrub Regions", this::sweep),
      new Stop(this::cleanUp),
      new Phase("Concurrent Rebuild Remembered Sets", this::rebuild),
      new Phase("Concurrent Cleanup for Next Mark", plan::clearMarks)
    };
  }

  private void receive(@Ref int[] overwritten) {
    log.add(overwritten);
    if (log.size() < LONGEST_BACKLOG) return;
    try (var _ = plan.cycle.suspend()) {
      drainLog();
    }
  }

  private void drainLog() {
    for (int left = log.size(); left > 0; left--)
      for (int object : Objects.requireNonNull(log.poll())) marking.shade(object);
  }

  private boolean mark(BooleanSupplier timeIsUp) {
    drainLog();
    boolean done = marking.proceed(timeIsUp);
    plan.cyclePolicy.marked(marking.markedBytes());
    if (!done) return false;
    // What the log adds from here on is left to the remark.
    drainLog();
    return marking.proceed(timeIsUp);
  }

  private void remark(Roots roots) {
    Start start = plan.startPause(roots);
    closeLog(roots);
    drainLog();
    marking.revisitRoots(roots);
    marking.finish(roots);
    liveBytes = heap.frozenEnd() - Geometry.HEAP_START + marking.markedBytes();
    plan.promotion.leaveRegion();
    for (HeapRegion region : regions.inUse()) {
      if (region.kind() == RegionKind.OLD) unswept.add(region);
      if (region.startsHumongous() && !heap.live.isMarked(region.start())) regions.free(region);
    }
    heap.starts.beginSweep(heap.frozenEnd(), heap.geometry.heapEnd());
    plan.countBytes();
    plan.finishPause(roots, start, Pause.Kind.REMARK, Cause.CYCLE, null, null);
  }

  void closeLog(Roots roots) {
    roots.forEachMutator(Mutator::flushLog);
    heap.memory.snapshotLog().close();
  }

  private boolean sweep(BooleanSupplier timeIsUp) {
    for (HeapRegion region; (region = unswept.poll()) != null; ) {
      long top = region.space.top();
      long live = top == region.start() ? 0 : heap.live.bytesIn(region.start(), top);
      heap.starts.sweepTo(region.start(), CardTable.roundUp(top));
      if (live == 0) dead.add(region);
      else marked.add(new Candidate(region, live));
      if (timeIsUp.getAsBoolean()) return false;
    }
    return true;
  }

  private void cleanUp(Roots roots) {
    heap.starts.endSweep();
    if (marked.stream().anyMatch(plan.candidates::isWorthEmptying)) plan.expectCandidates(roots);
    Start start = plan.startPause(roots);
    regions.markNewRegions(false);
    for (HeapRegion region : dead) regions.free(region);
    plan.countBytes();
    plan.candidates.choose(marked, plan.oldUsed());
    if (!plan.candidates.isEmpty()) {
      scanner.scanRootCards();
      for (HeapRegion region : regions.inUse()) {
        boolean isOld = region.kind() == RegionKind.OLD || region.kind() == RegionKind.CANDIDATE;
        if (isOld || (region.startsHumongous() && !plan.holdsPrimitives(region)))
          unscanned.add(new Span(region.start(), regions.topOf(region), false));
      }
    }
    plan.finishPause(roots, start, Pause.Kind.CLEANUP, Cause.CYCLE, null, null);
  }

  private boolean rebuild(BooleanSupplier timeIsUp) {
    for (Span span; (span = unscanned.peek()) != null; ) {
      if (timeIsUp.getAsBoolean()) return false;
      long start = span.start() + scanned;
      if (scanned == 0) scanner.startAt(start);
      scanner.scanCards(start, Math.min(start + STEP, span.end()));
      scanned = start + STEP < span.end() ? scanned + STEP : 0;
      if (scanned == 0) unscanned.removeFirst();
    }
    plan.beginMixedCollections(liveBytes);
    return true;
  }
}
