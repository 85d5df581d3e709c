package dev.belljar.vm.gc;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Ref;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One isolate's heap. Threads allocate from it in parallel; the methods that take {@link Roots}
 * need all other threads stopped.
 */
public final class Heap {
  private static final int SMALLEST_BUFFER = 1 << 10;
  private static final int LARGEST_BUFFER = 32 << 10;

  /** Under stress, one collection in this many is a full one. */
  private static final int STRESS_FULL_INTERVAL = 16;

  /**
   * Under stress, fills what a collection has emptied, so that a stale reference finds no class.
   */
  private static final byte POISON = (byte) 0xbd;

  private final HeapOptions options;
  private final Memory memory;
  private final Geometry geometry;
  private final Spaces spaces;
  private final SizingPolicy policy;
  private final RawMemory rawMemory;
  private final AtomicLong stressedAllocations = new AtomicLong();
  private long collections;

  /** The size of the block that a heap with these options needs. */
  public static long blockSize(HeapOptions options) {
    return Geometry.of(options).blockSize();
  }

  /** An empty heap in a zeroed block. */
  public Heap(HeapOptions options, Memory memory, ClassTable classes) {
    this.options = options;
    this.memory = memory;
    geometry = Geometry.of(options);
    if (memory.size() < geometry.blockSize()) {
      throw new IllegalArgumentException(
          "the heap needs a block of " + geometry.blockSize() + " bytes");
    }
    spaces = new Spaces(memory, geometry, classes, Geometry.HEAP_START, new int[0]);
    policy = new SizingPolicy(geometry, options, spaces.tenured());
    rawMemory = new RawMemory(memory, geometry);
    openEden(0);
  }

  /**
   * Allocates what did not fit into a thread's buffer. The object is zero but for its class id; the
   * caller writes an array's length or a mirror's size before its next safepoint.
   *
   * @return null if a collection is needed
   */
  public @Ref int tryAllocate(Mutator mutator, int classId, long size) {
    int interval = options.collectEvery();
    if (interval != 0 && stressedAllocations.incrementAndGet() % interval == 0) return 0;
    if (policy.isLarge(size, spaces.eden.capacity())) {
      return spaces.tenured() > policy.oldLimit() ? 0 : allocateOld(classId, size);
    }
    // A buffer is not given up for an object that would waste much of the next one.
    if (interval == 0 && size <= LARGEST_BUFFER / 8 && refill(mutator, size)) {
      return mutator.tryAllocate(classId, size);
    }
    return allocateIn(spaces.eden, classId, size);
  }

  private boolean refill(Mutator mutator, long atLeast) {
    int wanted = Math.clamp(2L * mutator.bufferSize, SMALLEST_BUFFER, LARGEST_BUFFER);
    long size = Math.max(wanted, atLeast);
    long address = spaces.eden.claim(size);
    if (address == 0) return false;
    spaces.eden.zero(memory, address, size);
    mutator.bufferTop = address;
    mutator.bufferEnd = address + size;
    mutator.bufferSize = wanted;
    return true;
  }

  private @Ref int allocateIn(Space space, int classId, long size) {
    long address = space.claim(size);
    if (address == 0) return 0;
    space.zero(memory, address, size);
    memory.putInt(address + Layout.CLASS_ID, classId);
    return Layout.reference(address);
  }

  private synchronized @Ref int allocateOld(int classId, long size) {
    if (size > spaces.room() - spaces.eden.capacity()) return 0;
    spaces.oldCrossings.record(spaces.old.top(), size);
    return allocateIn(spaces.old, classId, size);
  }

  /**
   * Collects as thoroughly as it takes to allocate the object.
   *
   * @return null if the heap is full
   */
  public @Ref int collectAndAllocate(Roots roots, Mutator mutator, int classId, long size) {
    policy.accommodate(size);
    boolean stressed = options.collectEvery() != 0 && (collections + 1) % STRESS_FULL_INTERVAL == 0;
    if (!stressed && !policy.promotionMayNotFit(spaces.tenured())) {
      collectYoung(roots);
      if (hasRoomFor(size)) return allocateAfterCollection(classId, size);
    }
    collectFull(roots, false);
    if (!hasRoomFor(size)) collectFull(roots, true);
    return hasRoomFor(size) ? allocateAfterCollection(classId, size) : 0;
  }

  /**
   * A heap that is almost full counts as full, or it would be collected over and over for crumbs.
   * The remainder lets the guest handle its {@code OutOfMemoryError}.
   */
  private boolean hasRoomFor(long size) {
    return size <= spaces.room() - geometry.maxHeap() / 64;
  }

  private @Ref int allocateAfterCollection(int classId, long size) {
    if (!policy.isLarge(size, spaces.eden.capacity()))
      return allocateIn(spaces.eden, classId, size);
    openEden(size);
    return allocateOld(classId, size);
  }

  void collectYoung(Roots roots) {
    long start = System.nanoTime();
    long tenured = spaces.tenured();
    roots.forEachMutator(Heap::retireBuffer);
    long[] bytesByAge =
        new Scavenger(spaces, policy.tenuringThreshold(), policy.survivorSize()).collect(roots);
    policy.afterMinor(start, spaces.tenured() - tenured, bytesByAge);
    finishCollection(roots);
  }

  public void collectFull(Roots roots) {
    collectFull(roots, false);
  }

  public void collectFull(Roots roots, boolean clearSoftReferences) {
    roots.forEachMutator(Heap::retireBuffer);
    LiveMap live = new LiveMap(spaces);
    new Marker(spaces, live, clearSoftReferences).mark(roots);
    new Compactor(spaces, live).compact(roots);
    policy.afterFull(spaces.tenured());
    finishCollection(roots);
  }

  private static void retireBuffer(Mutator mutator) {
    mutator.bufferTop = 0;
    mutator.bufferEnd = 0;
    mutator.bufferSize /= 4;
  }

  private void finishCollection(Roots roots) {
    collections++;
    if (options.collectEvery() != 0) {
      memory.fill(spaces.eden.start(), spaces.eden.used(), POISON);
      memory.fill(spaces.survivors.start(), spaces.survivors.used(), POISON);
    }
    spaces.swapSurvivors();
    openEden(0);
    if (options.verifyAfterCollection()) new HeapVerifier(spaces).verify(roots);
  }

  /** Empties eden, and makes it as large as is wanted and fits beside the reserved bytes. */
  private void openEden(long reserved) {
    long capacity = Math.clamp(spaces.room() - reserved, 0, policy.edenSize());
    long start = geometry.edenStart();
    // Under stress a new object must not take the place of one that has just moved.
    if (options.collectEvery() != 0 && spaces.eden.top() < start + capacity / 8) {
      capacity -= spaces.eden.top() - start;
      start = spaces.eden.top();
    }
    spaces.eden.reset(start, start + capacity);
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
  public long used() {
    return spaces.tenured() + spaces.survivors.used() + spaces.eden.used();
  }

  /** What the heap may come to hold before it next grows. */
  public long committed() {
    long old = Math.max(policy.oldLimit(), spaces.tenured());
    return Math.min(old + policy.edenSize() + policy.survivorSize(), max());
  }

  public long max() {
    return geometry.maxHeap();
  }

  public RawMemory rawMemory() {
    return rawMemory;
  }
}
