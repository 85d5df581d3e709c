package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.Pause.Cause;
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
    long capacity = Math.clamp(room() - reserved, 0, policy.edenSize());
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
    policy.accommodate(size);
    return !policy.promotionMayNotFit(oldExtent()) && scavenge(roots, Cause.ALLOCATION_FAILURE);
  }

  /** Returns false if the promotion failed. */
  final boolean scavenge(Roots roots, Cause cause) {
    Start start = startPause(roots);
    IntStack cards = heap.takeDirtyRootCards();
    heap.cards.takeDirty(old.start(), old.top(), CardTable.CLEAN, cards);
    spareSurvivors.reset(spareSurvivors.start(), spareSurvivors.start() + policy.survivorSize());

    Scavenge scavenge = new Scavenge();
    Evacuation.Result result = scavenge.run(roots, cards);
    policy.afterMinor(start.nanos(), result);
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
    finishPause(roots, start, Pause.Kind.YOUNG, cause, policy.ageing.describe(result));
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

    Scavenge() {
      super(
          heap,
          youngGang,
          Math.min(survivors.start(), eden.start()),
          Math.max(survivors.top(), eden.top()),
          policy.ageing.threshold());
    }

    @Override
    protected boolean isCollected(long object) {
      return true;
    }

    @Override
    protected boolean isYoung(long object) {
      return true;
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
      return old;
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
  void compact(Roots roots, Cause cause) {
    Compaction.Packed packed = new Compaction.Packed(old.start());
    Compaction.run(heap, fullGang, roots, spans(), packed);
    if (packed.top() > old.end()) throw ObjectModel.corrupt(old.end(), "overlaps other objects");
    old.setTop(packed.top());
    if (cause == Cause.REQUESTED) policy.shrinkEden(oldExtent());
    emptyYoung();
    if (!isStressed()) releaseSparePages();
  }

  private void emptyYoung() {
    policy.afterFull(oldExtent());
    empty(survivors);
    empty(spareSurvivors);
    poisonIfStressed(eden);
    openEden(0);
  }

  /** Gives back what the spaces would not fill again before the next full collection. */
  private void releaseSparePages() {
    old.releaseFrom(Geometry.HEAP_START + policy.oldLimit());
    heap.starts.release(old.top(), old.end());
    eden.releaseFrom(geometry.edenStart() + policy.edenSize());
    for (Space space : List.of(survivors, spareSurvivors))
      space.releaseFrom(space.start() + policy.survivorSize());
  }

  @Override
  void restart() {
    old = new Space(heap.memory, heap.frozenEnd(), geometry.youngStart());
    emptyYoung();
  }

  @Override
  final boolean mayStayClean(long slot, long target) {
    return target < geometry.youngStart();
  }

  @Override
  public HeapUsage usage() {
    long capacity = eden.capacity();
    long survived = survivors.used();
    long tenured = oldExtent();
    long survivorSpace =
        Math.max(survived, Math.min(policy.survivorSize(), max() - capacity - tenured));
    long oldSpace =
        Math.max(tenured, Math.min(policy.oldLimit(), max() - capacity - survivorSpace));
    return new HeapUsage(
        new Pool(eden.used(), capacity, geometry.maxEden()),
        new Pool(survived, survivorSpace, geometry.maxSurvivor()),
        new Pool(tenured, oldSpace, max()));
  }

  @Override
  public final int workers() {
    return youngGang.size();
  }
}
