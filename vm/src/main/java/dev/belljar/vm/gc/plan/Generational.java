package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.gc.Pause.Failure;
import dev.belljar.vm.gc.Pause.Kind;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.Destination;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.space.Space;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.trace.Compaction;
import dev.belljar.vm.gc.trace.Evacuation;
import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Memory;
import java.util.List;

/**
 * Serial, ParNew and Parallel: a young generation that is copied, and an old one that is compacted.
 * They differ in how many threads do each, and in what they are sized for.
 *
 * <p>Invariant: what the other spaces hold and what eden may hold never add up to more than the
 * maximum heap size. Old space has reserved that much, so a promotion fails only if workers leave
 * gaps in a heap that is all but full.
 */
class Generational extends Plan {
  final SizingPolicy policy;
  final Space eden;
  Space old;

  /** Holds the objects that survived the last minor collection. */
  Space survivors;

  /** Empty between collections. */
  private Space spareSurvivors;

  private final Gang youngGang;
  private final Gang fullGang;

  Generational(Parts parts) {
    super(parts);
    Gang alone = new Gang(crew, 1);
    youngGang = options.collector() == Collector.SERIAL ? alone : parallelGang();
    fullGang = options.collector() == Collector.PARALLEL ? youngGang : alone;
    old = new Space(heap.memory, heap.frozenEnd(), geometry.youngStart());
    eden = new Space(heap.memory, geometry.edenStart(), geometry.edenStart());
    survivors = new Space(heap.memory, geometry.youngStart(), geometry.edenStart());
    spareSurvivors = new Space(heap.memory, geometry.edenEnd(), geometry.heapEnd());
    policy = new SizingPolicy(geometry, options, oldExtent());
    openEden(0);
  }

  /** The bytes that frozen and old space span. */
  final long oldExtent() {
    return old.top() - Geometry.HEAP_START;
  }

  @Override
  final long room() {
    return geometry.maxHeap() - oldExtent() - survivors.used();
  }

  @Override
  final boolean isLarge(long size) {
    long threshold = options.pretenureSizeThreshold();
    return size > eden.capacity() / 2 || (threshold != 0 && size > threshold);
  }

  @Override
  final long allocateYoung(long size) {
    return eden.allocate(size);
  }

  @Override
  long allocateOld(long size) {
    return size > room() - eden.capacity() ? 0 : old.allocate(size);
  }

  @Override
  boolean isOldDue(long size) {
    return oldExtent() > policy.oldLimit();
  }

  @Override
  final void openEden(long reserved) {
    long capacity = Math.clamp(room() - reserved, 0, policy.eden.get());
    long start = geometry.edenStart();
    // Under stress a new object must not take the place of one that has just moved.
    if (isStressed() && eden.top() < start + capacity / 8) {
      capacity -= eden.top() - start;
      start = eden.top();
    }
    eden.reset(start, start + capacity);
  }

  @Override
  boolean collectYoung(Roots roots, long size) {
    policy.eden.accommodate(size);
    return oldExtent() + policy.expectedPromotion() <= policy.oldLimit()
        && scavenge(roots, Cause.ALLOCATION_FAILURE);
  }

  /** Lists the dirty cards of old space, and cleans them. */
  void takeOldCards(IntStack cards) {
    heap.cards.takeDirty(old.start(), old.top(), CardTable.CLEAN, cards);
  }

  /** Where a worker promotes to. */
  Destination newOldDestination() {
    return old;
  }

  /** Returns false if the promotion failed. */
  final boolean scavenge(Roots roots, Cause cause) {
    Start start = startPause(roots);
    IntStack cards = heap.takeDirtyRootCards();
    takeOldCards(cards);
    spareSurvivors.reset(spareSurvivors.start(), spareSurvivors.start() + policy.survivorSize());

    Scavenge scavenge = new Scavenge();
    Evacuation.Result result = scavenge.run(roots, cards);
    policy.afterMinor(start.elapsed(), eden.used(), result);
    if (result.failed()) {
      scavenge.restore(geometry.youngStart(), geometry.heapEnd());
      heap.starts.release(geometry.youngStart(), geometry.heapEnd());
    } else {
      Space emptied = survivors;
      survivors = spareSurvivors;
      spareSurvivors = emptied;
      empty(emptied);
      poisonIfStressed(eden);
      openEden(0);
    }
    Failure failure = result.failed() ? Failure.PROMOTION : null;
    finishPause(roots, start, Kind.YOUNG, cause, failure, policy.ageing.describe(result));
    return !result.failed();
  }

  private void empty(Space space) {
    poisonIfStressed(space);
    space.setTop(space.start());
  }

  /** Eden lies between the survivor spaces, so what is collected is one range. */
  private final class Scavenge extends Evacuation {
    private final CardTable cards = heap.cards;
    private final long youngStart = geometry.youngStart();
    private final int threshold = policy.ageing.threshold();

    Scavenge() {
      super(
          heap,
          youngGang,
          Math.min(survivors.start(), eden.start()),
          Math.max(survivors.top(), eden.top()));
    }

    @Override
    protected boolean isCollected(long object) {
      return true;
    }

    @Override
    protected int tenuringThreshold(long object) {
      return threshold;
    }

    @Override
    protected void remember(long slot, long target) {
      if (slot < youngStart && target >= youngStart) cards.set(slot, Memory.DIRTY);
    }

    @Override
    protected Destination survivorSpace() {
      return spareSurvivors;
    }

    @Override
    protected Destination oldSpace() {
      return newOldDestination();
    }
  }

  @Override
  final List<Span> spans() {
    boolean isFirst = survivors.start() < eden.start();
    return List.of(
        new Span(old.start(), old.top(), false),
        youngSpan(isFirst ? survivors : spareSurvivors),
        youngSpan(eden),
        youngSpan(isFirst ? spareSurvivors : survivors));
  }

  static Span youngSpan(Space space) {
    return new Span(space.start(), space.top(), true);
  }

  @Override
  final Gang fullGang() {
    return fullGang;
  }

  @Override
  void compact(Roots roots, Cause cause, Start start) {
    Compaction.Packed packed = new Compaction.Packed(old.start());
    Compaction.run(heap, fullGang, roots, spans(), packed);
    if (packed.top() > geometry.youngStart())
      throw ObjectModel.corrupt(packed.top(), "overlaps other objects");
    old.setEnd(geometry.youngStart());
    old.setTop(packed.top());
    if (cause == Cause.REQUESTED) policy.eden.shrink(oldExtent());
    policy.afterFull(oldExtent(), cause == Cause.ALLOCATION_FAILURE ? start.elapsed() : 0);
    emptyYoung();
    if (!isStressed()) releaseSparePages();
  }

  private void emptyYoung() {
    empty(survivors);
    empty(spareSurvivors);
    poisonIfStressed(eden);
    openEden(0);
  }

  /** Gives back what the spaces would not fill again before the next full collection. */
  private void releaseSparePages() {
    old.releaseFrom(Geometry.HEAP_START + policy.oldLimit());
    heap.starts.release(old.top(), old.end());
    eden.releaseFrom(geometry.edenStart() + policy.eden.get());
    for (Space space : List.of(survivors, spareSurvivors))
      space.releaseFrom(space.start() + policy.survivorSize());
  }

  @Override
  void restart() {
    old = new Space(heap.memory, heap.frozenEnd(), geometry.youngStart());
    policy.afterFull(oldExtent(), 0);
    emptyYoung();
  }

  @Override
  final boolean mayStayClean(long slot, long target) {
    return target < geometry.youngStart();
  }

  @Override
  public HeapUsage usage() {
    return usage(oldExtent(), policy.oldLimit());
  }

  final HeapUsage usage(long oldUsed, long oldLimit) {
    long capacity = eden.capacity();
    long survived = survivors.used();
    long tenured = oldExtent();
    long survivorSpace =
        Math.max(survived, Math.min(policy.survivorSize(), max() - capacity - tenured));
    long oldSpace = Math.max(tenured, Math.min(oldLimit, max() - capacity - survivorSpace));
    return new HeapUsage(
        new Pool(eden.used(), capacity, geometry.maxEden()),
        new Pool(survived, survivorSpace, geometry.maxSurvivor()),
        new Pool(oldUsed, oldSpace, max()));
  }

  @Override
  final Gang youngGang() {
    return youngGang;
  }
}
