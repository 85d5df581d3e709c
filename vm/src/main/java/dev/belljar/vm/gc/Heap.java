package dev.belljar.vm.gc;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.memory.Ref;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/**
 * One isolate's heap. Threads allocate from it in parallel; the methods that take {@link Roots}
 * need all other threads stopped.
 */
public final class Heap {
  /** Under stress, one collection in this many is a full one. */
  private static final int STRESS_FULL_INTERVAL = 16;

  /**
   * Under stress, fills what a collection has emptied, so that a stale reference finds no class.
   */
  private static final byte POISON = (byte) 0xbd;

  /** Huge pages would make a small guest large, so a heap takes them only past this size. */
  private static final long SMALL_HEAP = 2 * Geometry.MEBIBYTE;

  private final HeapOptions options;
  private final Geometry geometry;
  private final Spaces spaces;
  private final Allocator allocator;
  private final SizingPolicy policy;
  private final RawMemory rawMemory;
  private final PauseHistory history = new PauseHistory();
  private final AtomicLong stressedAllocations = new AtomicLong();
  private final HeapUsage initialUsage;
  private long softCutoff = Tracer.KEEP_SOFT_REFERENCES;

  private boolean usesHugePages;

  /** No reference reaches further. */
  public static final long LARGEST_BLOCK = Geometry.LARGEST_BLOCK;

  /** The size of the block that a heap with these options needs. */
  public static long blockSize(HeapOptions options) {
    return Geometry.of(options).blockSize();
  }

  /** What {@link #max} is for a heap with these options. */
  public static long maxSize(HeapOptions options) {
    return Geometry.of(options).maxHeap();
  }

  /** An empty heap in a zeroed block. */
  public Heap(HeapOptions options, Memory memory, ClassTable classes) {
    this(options, memory, classes, HeapImage.EMPTY);
  }

  /**
   * A heap in a block that starts with the bytes of a frozen one. Touches no page of the block.
   *
   * @throws IllegalArgumentException if the frozen objects exceed the maximum heap size
   */
  public Heap(HeapOptions options, Memory memory, ClassTable classes, HeapImage image) {
    this.options = options;
    geometry = Geometry.of(options);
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
    spaces = new Spaces(memory, geometry, classes, image);
    allocator = new Allocator(spaces);
    policy = new SizingPolicy(geometry, options, spaces.tenured());
    rawMemory = new RawMemory(memory, geometry, image.rawAllocations);
    openEden(0);
    initialUsage = usage();
  }

  /**
   * Allocates what did not fit into a thread's buffer. The object is zero but for its class id; the
   * caller writes an array's length or a mirror's size before its next safepoint.
   *
   * @return null if a collection is needed
   */
  public @Ref int tryAllocate(Mutator mutator, int classId, long size) {
    if (!usesHugePages && spaces.eden.used() + size > SMALL_HEAP) useHugePages();
    if (isStressed() && stressedAllocations.incrementAndGet() % options.collectEvery() == 0)
      return 0;
    if (policy.isLarge(size, spaces.eden.capacity())) {
      return spaces.tenured() > policy.oldLimit()
          ? 0
          : allocator.allocateOld(mutator, classId, size);
    }
    return isStressed()
        ? allocator.allocateYoung(mutator, classId, size)
        : allocator.allocateBuffered(mutator, classId, size);
  }

  private void useHugePages() {
    usesHugePages = true;
    long start = Pages.roundUp(spaces.old.start());
    Pages.preferHuge(spaces.memory.base() + start, Pages.roundDown(geometry.youngEnd()) - start);
  }

  /**
   * Collects as thoroughly as it takes to allocate the object.
   *
   * @return null if the heap is full
   */
  public @Ref int collectAndAllocate(Roots roots, Mutator mutator, int classId, long size) {
    policy.accommodate(size);
    boolean fullIsDue =
        policy.promotionMayNotFit(spaces.tenured())
            || (isStressed() && (history.count() + 1) % STRESS_FULL_INTERVAL == 0);
    if (!fullIsDue) collectYoung(roots);
    if (fullIsDue || !hasRoomFor(size)) collectFull(roots, Cause.ALLOCATION_FAILURE, false);
    if (!hasRoomFor(size)) collectFull(roots, Cause.ALLOCATION_FAILURE, true);
    if (!hasRoomFor(size)) return 0;
    if (!policy.isLarge(size, spaces.eden.capacity()))
      return allocator.allocateYoung(mutator, classId, size);
    openEden(size);
    return allocator.allocateOld(mutator, classId, size);
  }

  /**
   * A heap that is almost full counts as full, or it would be collected over and over for crumbs.
   * The remainder lets the guest handle its {@code OutOfMemoryError}.
   */
  private boolean hasRoomFor(long size) {
    return size <= spaces.room() - geometry.maxHeap() / 64;
  }

  void collectYoung(Roots roots) {
    long start = System.nanoTime();
    HeapUsage before = usage();
    long[] bytesByAge =
        new Scavenger(spaces, policy.tenuringThreshold(), policy.survivorSize()).collect(roots);
    policy.afterMinor(start, spaces.tenured() - before.old().used(), bytesByAge);
    finishPause(roots, false, Cause.ALLOCATION_FAILURE, start, before);
  }

  public void collectFull(Roots roots) {
    collectFull(roots, Cause.REQUESTED, false);
  }

  public void collectFull(Roots roots, Cause cause, boolean clearSoftReferences) {
    long start = System.nanoTime();
    HeapUsage before = usage();
    LiveMap live =
        new Marker(spaces, clearSoftReferences ? Tracer.CLEAR_SOFT_REFERENCES : softCutoff)
            .mark(roots);
    new Compactor(spaces, live, spaces.old).compact(roots);
    if (cause == Cause.REQUESTED) policy.shrinkEden(spaces.tenured());
    policy.afterFull(spaces.tenured());
    finishPause(roots, true, cause, start, before);
    if (!isStressed()) releaseSparePages();
  }

  /** Gives back what the spaces would not fill again before the next full collection. */
  private void releaseSparePages() {
    spaces.old.releaseFrom(spaces.memory, Geometry.HEAP_START + policy.oldLimit());
    spaces.eden.releaseFrom(spaces.memory, geometry.edenStart() + policy.edenSize());
    for (Space space : List.of(spaces.survivors, spaces.spareSurvivors))
      space.releaseFrom(spaces.memory, space.start() + policy.survivorSize());
  }

  /**
   * Moves all live objects into frozen space. The heap remains usable, but the bytes that belong to
   * the image must be saved before any thread goes on.
   *
   * @throws IllegalStateException if raw memory is in use that an image cannot hold
   */
  public HeapImage freeze(Roots roots) {
    long[] rawAllocations = rawMemory.allocationsToFreeze();
    long start = System.nanoTime();
    HeapUsage before = usage();
    LiveMap live = new Marker(spaces, Tracer.KEEP_SOFT_REFERENCES).mark(roots);
    new Compactor(spaces, live, spaces.frozen).compact(roots);
    spaces.restartOldSpace();
    policy.afterFull(spaces.tenured());
    finishPause(roots, true, Cause.INSPECTION, start, before);
    long top = spaces.frozen.top();
    return new HeapImage(
        top, spaces.pendingReferences, spaces.frozenCrossings.entriesBelow(top), rawAllocations);
  }

  /**
   * Tells the time that soft references get stamped with from now on. The next full collection
   * clears those that have been idle for long by then, and the less is free, the sooner.
   */
  public void setSoftClock(long millis) {
    long free = Math.max(0, max() - used()) / Geometry.MEBIBYTE;
    softCutoff = millis - free * options.softMillisPerMebibyte();
  }

  /** Whether the object is part of a snapshot, and so will never move or die. */
  public boolean isFrozen(@Ref int object) {
    return spaces.frozen.contains(Layout.address(object));
  }

  /**
   * Moves the instances of classes whose layouts grow to places that are large enough. The world
   * must be stopped.
   *
   * @return false, with nothing changed, if the heap has no room for them
   */
  public boolean enlarge(Roots roots, Map<VmClass, ClassLayout> layouts) {
    Enlarger enlarger = new Enlarger(spaces, layouts);
    if (findObject(enlarger::mustMove)) {
      collectFull(roots, Cause.INSPECTION, false);
      forEachObject(enlarger::count);
      if (!hasRoomFor(enlarger.bytesNeeded())) return false;
      openEden(enlarger.bytesNeeded());
    }
    enlarger.enlarge(roots);
    if (options.verifyAfterCollection() && enlarger.bytesNeeded() > 0)
      new HeapVerifier(spaces).verify(roots);
    return true;
  }

  private void finishPause(Roots roots, boolean full, Cause cause, long start, HeapUsage before) {
    roots.forEachMutator(Allocator::retireBuffer);
    if (isStressed()) {
      spaces.memory.fill(spaces.eden.start(), spaces.eden.used(), POISON);
      spaces.memory.fill(spaces.survivors.start(), spaces.survivors.used(), POISON);
    }
    spaces.swapSurvivors();
    openEden(0);
    long duration = System.nanoTime() - start;
    history.add(new Pause(history.count(), full, cause, start, duration, before, usage()));
    if (options.verifyAfterCollection()) new HeapVerifier(spaces).verify(roots);
  }

  /** Empties eden, and makes it as large as is wanted and fits beside the reserved bytes. */
  private void openEden(long reserved) {
    long capacity = Math.clamp(spaces.room() - reserved, 0, policy.edenSize());
    long start = geometry.edenStart();
    // Under stress a new object must not take the place of one that has just moved.
    if (isStressed() && spaces.eden.top() < start + capacity / 8) {
      capacity -= spaces.eden.top() - start;
      start = spaces.eden.top();
    }
    spaces.eden.reset(start, start + capacity);
  }

  private boolean isStressed() {
    return options.collectEvery() != 0;
  }

  /** The first of the references that await the guest's reference handler, or null. */
  public @Ref int pendingReferences() {
    return spaces.pendingReferences;
  }

  public synchronized @Ref int takePendingReferences() {
    int first = spaces.pendingReferences;
    spaces.pendingReferences = 0;
    return first;
  }

  /** Threads' buffers count as used. */
  public HeapUsage usage() {
    long eden = spaces.eden.capacity();
    long survivors = spaces.survivors.used();
    long tenured = spaces.tenured();
    long survivorSpace =
        Math.max(survivors, Math.min(policy.survivorSize(), max() - eden - tenured));
    long oldSpace = Math.max(tenured, Math.min(policy.oldLimit(), max() - eden - survivorSpace));
    return new HeapUsage(
        new Pool(spaces.eden.used(), eden, geometry.maxEden()),
        new Pool(survivors, survivorSpace, geometry.maxSurvivor()),
        new Pool(tenured, oldSpace, max()));
  }

  /** As it was before the first allocation. */
  public HeapUsage initialUsage() {
    return initialUsage;
  }

  public long used() {
    return usage().used();
  }

  public long peakUsed() {
    return Math.max(history.peakUsed(), used());
  }

  public long committed() {
    return usage().committed();
  }

  public long max() {
    return geometry.maxHeap();
  }

  /** Visits every object, dead or alive. All other threads must be stopped. */
  public void forEachObject(IntConsumer action) {
    findObject(
        object -> {
          action.accept(object);
          return false;
        });
  }

  /** Stops at the first that passes the test. */
  private boolean findObject(IntPredicate test) {
    ObjectModel objects = spaces.objects;
    for (Space space : List.of(spaces.frozen, spaces.old, spaces.survivors, spaces.eden)) {
      for (long object = space.start(); object < space.top(); ) {
        int classId = objects.classId(object);
        // The unused ends of buffers are zero, which is no class's id.
        long size =
            classId == 0
                ? 1 << Layout.WORD_SHIFT
                : objects.size(object, objects.map(classId), space.top());
        if (classId != 0 && test.test(Layout.reference(object))) return true;
        object += size;
      }
    }
    return false;
  }

  public PauseHistory history() {
    return history;
  }

  public RawMemory rawMemory() {
    return rawMemory;
  }
}
