package dev.belljar.vm.memory;

import static dev.belljar.vm.memory.Raw.UNSAFE;

/**
 * How a reference is stored, for the interpreter, compiled code and natives alike. No safepoint may
 * fall between a store and its barriers. Tests check both invariants with {@code HeapVerifier}.
 *
 * <p>Invariant of every collector: a slot of old space that has changed since the last collection
 * lies on a dirty card. A minor collection reads no other part of old space, so a missed card frees
 * a live object. CMS also learns from the cards what to mark again.
 *
 * <p>Invariant of G1, while it marks: all that was reachable when it began will be marked. So a
 * reference is logged before it is overwritten, or the guest could move it to where the marker has
 * been already.
 */
public final class Barrier {
  private Barrier() {}

  public static void store(Mutator thread, long slotPointer, @Ref int value) {
    beforeStore(thread, slotPointer);
    // A thread that reads the reference through a race must find its header and final fields.
    if (Raw.REORDERS_STORES) UNSAFE.storeStoreFence();
    UNSAFE.putInt(null, slotPointer, value);
    afterStore(thread, slotPointer);
  }

  /** Not needed for an object that was made since the last safepoint. */
  public static void beforeStore(Mutator thread, long slotPointer) {
    if (thread.snapshotLog.marker != null) thread.log(UNSAFE.getInt(null, slotPointer));
  }

  /** Not needed for null, nor for an object that is known to be young. */
  public static void afterStore(Mutator thread, long slotPointer) {
    UNSAFE.putByte(null, thread.cardBias + (slotPointer >>> Memory.CARD_SHIFT), Memory.DIRTY);
  }

  /** For a bulk copy into so many bytes of slots. */
  public static void beforeStores(Mutator thread, long firstSlotPointer, long size) {
    if (thread.snapshotLog.marker != null) logAll(thread, firstSlotPointer, size);
  }

  private static void logAll(Mutator thread, long firstSlotPointer, long size) {
    for (long offset = 0; offset < size; offset += Layout.REFERENCE_SIZE)
      thread.log(UNSAFE.getInt(null, firstSlotPointer + offset));
  }

  public static void afterStores(Mutator thread, long firstSlotPointer, long size) {
    for (long slot = firstSlotPointer & -Memory.CARD_SIZE;
        slot < firstSlotPointer + size;
        slot += Memory.CARD_SIZE) afterStore(thread, slot);
  }

  /**
   * For a reference that was found by a way that keeps nothing alive: in a referent, in a weak
   * table, or by a walk of the heap. It may not have been reachable when the marker began.
   */
  public static @Ref int keepAlive(Mutator thread, @Ref int object) {
    if (thread.snapshotLog.marker != null) thread.log(object);
    return object;
  }
}
