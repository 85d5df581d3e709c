package dev.belljar.vm.gc.plan;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.Crew;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.gc.RawMemory;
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

  final HeapOptions options;
  final Geometry geometry;
  final Metadata heap;
  final Crew crew;
  final PauseHistory history = new PauseHistory();

  private final RawMemory rawMemory;
  private final AtomicLong stressedAllocations = new AtomicLong();
  private @Nullable HeapUsage initialUsage;
  private long softCutoff = References.KEEP_SOFT;
  private long allocatedInSmallPages;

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
    Plan plan = new Generational(parts);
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

  /** The workers of a full collection. */
  abstract Gang fullGang();

  /** Moves the marked objects into old space, and sizes the spaces for what is left. */
  abstract void compact(Roots roots, Cause cause);

  /** Starts again with empty spaces behind frozen space, which has taken over every object. */
  abstract void restart();

  /** See {@link HeapVerifier.Remembrance}. */
  abstract boolean mayStayClean(long slot, long target);

  @Override
  public final @Ref int tryAllocate(Mutator mutator, int classId, long size) {
    if (allocatedInSmallPages <= SMALL_HEAP) countSmallPages(Math.max(size, mutator.bufferSize));
    if (isStressed() && stressedAllocations.incrementAndGet() % options.collectEvery() == 0)
      return 0;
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
    int object = 0;
    if (!fullIsDue && collectYoung(roots, size)) object = allocateInPause(mutator, classId, size);
    for (int attempt = 0; object == 0 && attempt < 2; attempt++) {
      collectFull(roots, Cause.ALLOCATION_FAILURE, attempt == 1);
      object = allocateInPause(mutator, classId, size);
    }
    return object;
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
  private boolean hasRoomFor(long size) {
    return size <= room() - geometry.maxHeap() / 64;
  }

  @Override
  public final void collectFull(Roots roots, Cause cause, boolean clearSoftReferences) {
    Start start = startPause(roots);
    mark(roots, clearSoftReferences ? References.CLEAR_SOFT : softCutoff);
    compact(roots, cause);
    finishPause(roots, start, Pause.Kind.FULL, cause, null);
  }

  private void mark(Roots roots, long cutoff) {
    heap.prepareToMark(used());
    Marking marking = new Marking(heap, fullGang(), geometry.heapEnd(), cutoff, roots);
    marking.visitRoots(roots);
    marking.finish(roots);
  }

  @Override
  public final HeapImage freeze(Roots roots) {
    long[] rawAllocations = rawMemory.allocationsToFreeze();
    Start start = startPause(roots);
    mark(roots, References.KEEP_SOFT);
    Compaction.Packed packed = new Compaction.Packed(heap.frozenEnd());
    Compaction.run(heap, fullGang(), roots, spans(), packed);
    HeapImage image = heap.freeze(packed.top(), rawAllocations);
    restart();
    finishPause(roots, start, Pause.Kind.FULL, Cause.INSPECTION, null);
    return image;
  }

  @Override
  public final boolean enlarge(Roots roots, Map<VmClass, ClassLayout> layouts) {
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

  @Override
  public final void forEachObject(IntConsumer action) {
    for (Span span : allSpans())
      heap.forEachObject(span, object -> action.accept(Layout.reference(object)));
  }

  private List<Span> allSpans() {
    List<Span> all = new ArrayList<>(spans());
    all.addFirst(heap.frozenSpan());
    return all;
  }

  /** When a pause began, and how full the heap was then. */
  record Start(long nanos, HeapUsage usage) {}

  final Start startPause(Roots roots) {
    Start start = new Start(System.nanoTime(), usage());
    roots.forEachMutator(Buffers::retire);
    return start;
  }

  final void finishPause(
      Roots roots, Start start, Pause.Kind kind, Cause cause, Pause.@Nullable Copying copying) {
    long duration = System.nanoTime() - start.nanos;
    Pause pause =
        new Pause(
            history.count(), kind, cause, start.nanos, duration, start.usage, usage(), copying);
    history.add(pause);
    // After a failure, the young generation is in disorder until the full collection that follows.
    if (!pause.failed()) verifyIfAsked(roots);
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
  public final PauseHistory history() {
    return history;
  }

  @Override
  public final RawMemory rawMemory() {
    return rawMemory;
  }
}
