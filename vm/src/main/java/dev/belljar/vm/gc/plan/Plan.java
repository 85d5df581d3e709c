package dev.belljar.vm.gc.plan;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.Crew;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.gc.Pause.Failure;
import dev.belljar.vm.gc.Pause.Kind;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.gc.RawMemory;
import dev.belljar.vm.gc.RegionKind;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.Space;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.trace.Compaction;
import dev.belljar.vm.gc.trace.Enlarger;
import dev.belljar.vm.gc.trace.HeapVerifier;
import dev.belljar.vm.gc.trace.Marking;
import dev.belljar.vm.gc.trace.References;
import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.memory.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What all collectors have in common: allocation buffers, the full collection that is every plan's
 * last resort, snapshots, and the record of pauses.
 */
public abstract class Plan implements Heap {
  /** Under stress, one collection in this many is a full one. */
  private static final int STRESS_FULL_INTERVAL = 16;

  /**
   * Under stress, fills what a collection has emptied, so that a stale reference finds no class.
   */
  private static final byte POISON = (byte) 0xbd;

  /** Huge pages would make a small guest large, so a heap takes them only past this size. */
  private static final long SMALL_HEAP = 2 * Geometry.MEBIBYTE;

  /** A concurrent phase clears the marks of so much of the heap at a time. */
  private static final long CLEARING_STEP = 256 * Geometry.MEBIBYTE;

  final HeapOptions options;
  final Geometry geometry;
  final Metadata heap;
  final Crew crew;
  final PauseHistory history = new PauseHistory();

  /** Always idle, unless the plan is a concurrent one. */
  final Cycle cycle;

  private final RawMemory rawMemory;
  private final AtomicLong stressedAllocations = new AtomicLong();
  private @Nullable HeapUsage initialUsage;
  private long softCutoff = References.KEEP_SOFT;
  private long allocatedInSmallPages;
  private long marksClearedTo;

  /**
   * A heap in a block that starts with the bytes of a frozen one. Touches no page of the block.
   *
   * @throws IllegalArgumentException if the frozen objects exceed the maximum heap size
   */
  public static Heap create(
      HeapOptions options, Memory memory, ClassTable classes, HeapImage image, Crew crew) {
    Geometry geometry = Geometry.of(options);
    if (memory.size() < geometry.blockSize()) {
      throw new IllegalArgumentException(
          "the heap needs a block of " + geometry.blockSize() + " bytes");
    }
    if (image.frozenBytes() >= geometry.maxHeap()) {
      throw new IllegalArgumentException(
          "the snapshot holds "
              + image.frozenBytes()
              + " bytes of objects, but the heap is limited to "
              + geometry.maxHeap());
    }
    Parts parts = new Parts(options, new Metadata(memory, geometry, classes, image), image, crew);
    Plan plan =
        options.collector() == Collector.G1
            ? new GarbageFirst(parts)
            : options.collector() == Collector.CONCURRENT_MARK_SWEEP
                ? new ConcurrentMarkSweep(parts)
                : new Generational(parts);
    plan.initialUsage = plan.usage();
    return plan;
  }

  /** What every plan is made from. */
  record Parts(HeapOptions options, Metadata heap, HeapImage image, Crew crew) {}

  Plan(Parts parts) {
    options = parts.options;
    heap = parts.heap;
    crew = parts.crew;
    geometry = heap.geometry;
    cycle = new Cycle(crew, this);
    rawMemory = new RawMemory(heap.memory, geometry, parts.image);
  }

  /** Whether an object starts out in old space, where it is not copied. */
  abstract boolean isLarge(long size);

  /** The address of zeroed bytes in eden, or zero. */
  abstract long allocateYoung(long size);

  /** The address of zeroed bytes in old space, or zero. The caller holds the plan's lock. */
  abstract long allocateOld(long size);

  /** Whether old space should be collected before it takes a large object. */
  abstract boolean isOldDue(long size);

  /** The bytes that eden and new large objects may share. */
  abstract long room();

  /** Makes the empty eden as large as is wanted and fits beside the reserved bytes. */
  abstract void openEden(long reserved);

  /**
   * Collects the young generation, and whatever else the plan collects with it.
   *
   * @param size that of the object which did not fit
   * @return false if a full collection must follow
   */
  abstract boolean collectYoung(Roots roots, long size);

  /** Where objects are, apart from frozen ones, in the order of addresses. */
  abstract List<Span> spans();

  abstract Gang youngGang();

  abstract Gang fullGang();

  /** Moves the marked objects into old space, and sizes the spaces for what is left. */
  abstract void compact(Roots roots, Cause cause, Start start);

  /** Starts again with empty spaces behind frozen space, which has taken over every object. */
  abstract void restart();

  /** See {@link HeapVerifier.Remembrance}. */
  abstract boolean mayStayClean(long slot, long target);

  /** The free bytes of old space that {@link #room} leaves out. */
  long bytesInHoles() {
    return 0;
  }

  Cause causeOfLastResort() {
    return Cause.ALLOCATION_FAILURE;
  }

  /** Starts a cycle when none is running. Returns false if the plan has none. */
  boolean beginCycle(Roots roots, Cause cause) {
    return false;
  }

  /** Whether the running cycle will be too late unless the guest helps. */
  boolean isBehind() {
    return false;
  }

  /** Forgets the running cycle, for a full collection. Returns what has failed, if anything. */
  @Nullable Failure abandonCycle(Roots roots, Cause cause) {
    return null;
  }

  @Override
  public final @Ref int tryAllocate(Mutator mutator, int classId, long size) {
    if (allocatedInSmallPages <= SMALL_HEAP) countSmallPages(Math.max(size, mutator.bufferSize));
    if (isStressed() && stressedAllocations.incrementAndGet() % options.collectEvery() == 0)
      return 0;
    if (cycle.isRunning() && isBehind()) cycle.assist();
    if (isLarge(size)) return isOldDue(size) ? 0 : allocateLarge(mutator, classId, size);
    if (!isStressed() && Buffers.refill(mutator, size, this))
      return mutator.tryAllocate(classId, size);
    return initialize(mutator, allocateYoung(size), classId, size);
  }

  private synchronized void countSmallPages(long size) {
    if (allocatedInSmallPages > SMALL_HEAP || (allocatedInSmallPages += size) <= SMALL_HEAP) return;
    long start = Pages.roundUp(heap.frozenEnd());
    Pages.preferHuge(heap.memory.base() + start, Pages.roundDown(geometry.heapEnd()) - start);
  }

  private synchronized @Ref int allocateLarge(Mutator mutator, int classId, long size) {
    int object = initialize(mutator, allocateOld(size), classId, size);
    if (object != 0) heap.starts.add(Layout.address(object));
    return object;
  }

  private @Ref int initialize(Mutator mutator, long address, int classId, long size) {
    if (address == 0) return 0;
    mutator.claimedBytes += size;
    heap.memory.putInt(address + Layout.CLASS_ID, classId);
    return Layout.reference(address);
  }

  @Override
  public final @Ref int collectAndAllocate(Roots roots, Mutator mutator, int classId, long size) {
    boolean fullIsDue = isStressed() && (history.count() + 1) % STRESS_FULL_INTERVAL == 0;
    try (var _ = cycle.suspend()) {
      int object = 0;
      if (!fullIsDue && collectYoung(roots, size)) object = allocateInPause(mutator, classId, size);
      for (int attempt = 0; object == 0 && attempt < 2; attempt++) {
        collectFull(roots, causeOfLastResort(), attempt == 1);
        object = allocateInPause(mutator, classId, size);
      }
      return object;
    }
  }

  private @Ref int allocateInPause(Mutator mutator, int classId, long size) {
    if (!hasRoomFor(size)) return 0;
    if (!isLarge(size)) return initialize(mutator, allocateYoung(size), classId, size);
    openEden(size);
    return allocateLarge(mutator, classId, size);
  }

  /**
   * A heap that is almost full counts as full, or it would be collected over and over for crumbs.
   * The remainder lets the guest handle its {@code OutOfMemoryError}.
   */
  final boolean hasRoomFor(long size) {
    return Math.max(0, size - bytesInHoles()) <= room() - geometry.maxHeap() / 64;
  }

  @Override
  public final void collectFull(Roots roots, Cause cause, boolean clearSoftReferences) {
    try (var _ = cycle.suspend()) {
      Start start = startPause(roots);
      Failure failure = abortCycle(roots, cause);
      markInPause(roots, clearSoftReferences ? References.CLEAR_SOFT : softCutoff);
      compact(roots, cause, start);
      finishPause(roots, start, Kind.FULL, cause, failure, null);
    }
  }

  private @Nullable Failure abortCycle(Roots roots, Cause cause) {
    if (!cycle.isRunning()) return null;
    cycle.abort();
    cycle.report();
    Failure failure = abandonCycle(roots, cause);
    heap.starts.endSweep();
    heap.live.release(heap.frozenEnd(), geometry.heapEnd());
    marksClearedTo = 0;
    return failure;
  }

  private void markInPause(Roots roots, long cutoff) {
    Marking marking = new Marking(heap, fullGang(), geometry.heapEnd(), cutoff, roots);
    marking.visitRoots(roots);
    marking.finish(roots);
  }

  /** A marking for a cycle, of the objects below the end. */
  final Marking newMarking(Roots roots, long end) {
    return new Marking(heap, new Gang(crew, workers(Kind.REMARK)), end, softCutoff, roots);
  }

  /** The last phase of every cycle. */
  final boolean clearMarks(BooleanSupplier timeIsUp) {
    do {
      long start = Math.max(marksClearedTo, heap.frozenEnd());
      long end = Math.min((start & -CLEARING_STEP) + CLEARING_STEP, geometry.heapEnd());
      heap.live.release(start, end);
      marksClearedTo = end == geometry.heapEnd() ? 0 : end;
    } while (marksClearedTo != 0 && !timeIsUp.getAsBoolean());
    return marksClearedTo == 0;
  }

  @Override
  public final boolean startCycle(Roots roots, Cause cause) {
    try (var _ = cycle.suspend()) {
      return cycle.isRunning() || beginCycle(roots, cause);
    }
  }

  @Override
  public final void advanceCycle(Roots roots) {
    try (var _ = cycle.suspend()) {
      cycle.runStop(roots);
    }
  }

  @Override
  public final boolean assistCycle() {
    if (cycle.isRunning()) cycle.assist();
    return cycle.isRunning();
  }

  @Override
  public final HeapImage freeze(Roots roots) {
    long[] rawAllocations = rawMemory.allocationsToFreeze();
    try (var _ = cycle.suspend()) {
      Start start = startPause(roots);
      abortCycle(roots, Cause.INSPECTION);
      markInPause(roots, References.KEEP_SOFT);
      Compaction.Packed packed = new Compaction.Packed(heap.frozenEnd());
      Compaction.run(heap, fullGang(), roots, spans(), packed);
      HeapImage image = heap.freeze(packed.top(), rawAllocations);
      restart();
      finishPause(roots, start, Kind.FULL, Cause.INSPECTION, null, null);
      return image;
    }
  }

  @Override
  public final boolean enlarge(Roots roots, Map<VmClass, ClassLayout> layouts) {
    try (var _ = cycle.suspend()) {
      Enlarger enlarger = new Enlarger(heap, layouts);
      if (allSpans().stream().anyMatch(span -> heap.findObject(span, enlarger::mustMove))) {
        collectFull(roots, Cause.INSPECTION, false);
        for (Span span : allSpans()) heap.forEachObject(span, enlarger::count);
        if (!hasRoomFor(enlarger.bytesNeeded())) return false;
        openEden(enlarger.bytesNeeded());
        if (!enlarger.findPlaces(this::allocateOld)) return false;
      }
      enlarger.enlarge(roots, allSpans());
      if (enlarger.bytesNeeded() > 0) verifyIfAsked(roots);
      return true;
    }
  }

  @Override
  public final void forEachObject(IntConsumer action) {
    try (var _ = cycle.suspend()) {
      for (Span span : allSpans())
        heap.forEachObject(span, object -> action.accept(Layout.reference(object)));
    }
  }

  private List<Span> allSpans() {
    List<Span> all = new ArrayList<>(spans());
    all.addFirst(heap.frozenSpan());
    return all;
  }

  /** When a pause began, and how full the heap was then. */
  record Start(long nanos, HeapUsage usage) {
    long elapsed() {
      return System.nanoTime() - nanos;
    }
  }

  final Start startPause(Roots roots) {
    cycle.report();
    Start start = new Start(System.nanoTime(), usage());
    heap.adaptTables(start.usage.used());
    roots.forEachMutator(Buffers::retire);
    return start;
  }

  final void finishPause(
      Roots roots,
      Start start,
      Kind kind,
      Cause cause,
      @Nullable Failure failure,
      Pause.@Nullable Ages ages) {
    long number = kind.isMinor() || kind == Kind.FULL ? history.nextNumber() : cycle.number();
    history.add(
        new Pause(
            number,
            kind,
            cause,
            start.nanos,
            start.elapsed(),
            start.usage,
            usage(),
            failure,
            ages));
    // The young generation is then in disorder, until the full collection that follows.
    if (failure != Failure.PROMOTION) verifyIfAsked(roots);
  }

  private void verifyIfAsked(Roots roots) {
    if (options.verifyAfterCollection())
      HeapVerifier.verify(heap, roots, allSpans(), this::mayStayClean);
  }

  final boolean isStressed() {
    return options.collectEvery() != 0;
  }

  /** For a space whose objects have all moved or died. */
  final void poisonIfStressed(Space space) {
    if (isStressed()) heap.memory.fill(space.start(), space.used(), POISON);
  }

  /** The gang that {@code -XX:ParallelGCThreads} asks for. */
  final Gang parallelGang() {
    int processors = crew.processors();
    // HotSpot's rule: past eight, more threads gain less.
    int threads = processors <= 8 ? processors : 8 + (processors - 8) * 5 / 8;
    return new Gang(crew, options.parallelThreads() != 0 ? options.parallelThreads() : threads);
  }

  @Override
  public final void holdReferents(boolean holds) {
    heap.holdsReferents = holds;
  }

  @Override
  public final void setSoftClock(long millis) {
    long free = Math.max(0, max() - used()) / Geometry.MEBIBYTE;
    softCutoff = millis - free * options.softMillisPerMebibyte();
  }

  @Override
  public final boolean isFrozen(@Ref int object) {
    return heap.isFrozen(Layout.address(object));
  }

  @Override
  public final @Ref int pendingReferences() {
    return heap.pendingReferences;
  }

  @Override
  public final synchronized @Ref int takePendingReferences() {
    int first = heap.pendingReferences;
    heap.pendingReferences = 0;
    return first;
  }

  @Override
  public final HeapUsage initialUsage() {
    return Objects.requireNonNull(initialUsage);
  }

  @Override
  public final long max() {
    return geometry.maxHeap();
  }

  @Override
  public final int workers(Kind kind) {
    if (kind == Kind.FULL) return fullGang().size();
    if (kind.isMinor()) return youngGang().size();
    int threads = options.concurrentThreads();
    return threads != 0 ? threads : Math.max(1, (youngGang().size() + 2) / 4);
  }

  @Override
  public long regionSize() {
    return 0;
  }

  @Override
  public List<RegionKind> regionMap() {
    return List.of();
  }

  @Override
  public final void close() {
    cycle.close();
  }

  @Override
  public final PauseHistory history() {
    return history;
  }

  @Override
  public final RawMemory rawMemory() {
    return rawMemory;
  }
}
