package dev.belljar.vm.gc;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Ref;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * One isolate's heap. Threads allocate from it in parallel; the methods that take {@link Roots}
 * need all other threads stopped.
 */
public interface Heap extends AutoCloseable {
  /** No reference reaches further. */
  long LARGEST_BLOCK = Geometry.LARGEST_BLOCK;

  /** The size of the block that a heap with these options needs. */
  static long blockSize(HeapOptions options) {
    return Geometry.of(options).blockSize();
  }

  /** What {@link #max} is for a heap with these options. */
  static long maxSize(HeapOptions options) {
    return Geometry.of(options).maxHeap();
  }

  /**
   * Allocates what did not fit into a thread's buffer. The object is zero but for its class id; the
   * caller writes an array's length or a mirror's size before its next safepoint.
   *
   * @return null if a collection is needed
   */
  @Ref
  int tryAllocate(Mutator mutator, int classId, long size);

  /**
   * Collects as thoroughly as it takes to allocate the object.
   *
   * @return null if the heap is full
   */
  @Ref
  int collectAndAllocate(Roots roots, Mutator mutator, int classId, long size);

  void collectFull(Roots roots, Cause cause, boolean clearSoftReferences);

  /**
   * Starts a concurrent cycle, unless one is under way.
   *
   * @return false if the collector has no such cycles
   */
  boolean startCycle(Roots roots, Cause cause);

  /** Does the work of the pause that the cycle waits for, if it waits for one. */
  void advanceCycle(Roots roots);

  /** Works a little for the cycle, on a running thread. Returns false if none is under way. */
  boolean assistCycle();

  /**
   * Moves all live objects into frozen space. The heap remains usable, but the bytes that belong to
   * the image must be saved before any thread goes on.
   *
   * @throws IllegalStateException if raw memory is in use that an image cannot hold
   */
  HeapImage freeze(Roots roots);

  /**
   * Moves the instances of classes whose layouts grow to places that are large enough.
   *
   * @return false, with nothing changed, if the heap has no room for them
   */
  boolean enlarge(Roots roots, Map<VmClass, ClassLayout> layouts);

  /** Visits every object, and some that are dead. All other threads must be stopped. */
  void forEachObject(IntConsumer action);

  /**
   * Tells the time that soft references get stamped with from now on. The next marking clears those
   * that have been idle for long by then, and the less is free, the sooner.
   */
  void setSoftClock(long millis);

  /** While this is on, only a last attempt to find room clears references. */
  void holdReferents(boolean holds);

  /** Whether the object is part of a snapshot, and so will never move or die. */
  boolean isFrozen(@Ref int object);

  /** The first of the references that await the guest's reference handler, or null. */
  @Ref
  int pendingReferences();

  @Ref
  int takePendingReferences();

  /** Threads' buffers count as used. */
  HeapUsage usage();

  /** As it was before the first allocation. */
  HeapUsage initialUsage();

  default long used() {
    return usage().used();
  }

  default long peakUsed() {
    return Math.max(history().peakUsed(), used());
  }

  default long committed() {
    return usage().committed();
  }

  long max();

  /** The most threads that work in a pause of this kind. */
  int workers(Pause.Kind kind);

  /** The size of G1's regions, and otherwise zero. */
  long regionSize();

  /** G1's regions in the order of their addresses. Other collectors have none. */
  List<RegionKind> regionMap();

  /** Returns once no collector thread will touch the block again. */
  @Override
  void close();

  PauseHistory history();

  RawMemory rawMemory();
}
