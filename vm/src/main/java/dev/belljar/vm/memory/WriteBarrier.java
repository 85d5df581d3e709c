package dev.belljar.vm.memory;

import static dev.belljar.vm.memory.Raw.UNSAFE;

/**
 * How a reference is stored, for the interpreter, compiled code and natives alike.
 *
 * <p>Invariant: at every safepoint, an old-space slot that points into the young generation lies on
 * a dirty card. A minor collection reads no other part of old space, so a missed card frees a live
 * object. No safepoint may fall between the store and the mark.
 */
public final class WriteBarrier {
  private WriteBarrier() {}

  public static void store(long slotPointer, @Ref int value, long cardBias) {
    publish(slotPointer, value);
    mark(slotPointer, cardBias);
  }

  /**
   * Stores without a mark: enough for null, or for a slot of an object that is known to be young.
   */
  public static void publish(long slotPointer, @Ref int value) {
    // A thread that reads the reference through a race must find its header and final fields.
    if (Raw.REORDERS_STORES) UNSAFE.storeStoreFence();
    UNSAFE.putInt(null, slotPointer, value);
  }

  /** After a bulk copy of references. */
  public static void markRange(long firstSlotPointer, int size, long cardBias) {
    for (long slot = firstSlotPointer & -Memory.CARD_SIZE;
        slot < firstSlotPointer + size;
        slot += Memory.CARD_SIZE) mark(slot, cardBias);
  }

  static void mark(long slotPointer, long cardBias) {
    UNSAFE.putByte(null, cardBias + (slotPointer >>> Memory.CARD_SHIFT), Memory.DIRTY);
  }
}
