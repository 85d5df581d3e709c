package dev.belljar.vm.gc.plan;

import dev.belljar.vm.memory.Mutator;

/** Hands out the buffers that threads allocate from. One that allocates much gets larger ones. */
final class Buffers {
  private static final int SMALLEST = 1 << 8;
  private static final int LARGEST = 32 << 10;

  private Buffers() {}

  /** Returns false if eden is full, or if the object would waste much of the next buffer. */
  static boolean refill(Mutator mutator, long atLeast, Plan plan) {
    if (atLeast > LARGEST / 8) return false;
    int wanted = Math.clamp(2L * mutator.bufferSize, SMALLEST, LARGEST);
    long size = Math.max(wanted, atLeast);
    long address = plan.allocateYoung(size);
    if (address == 0) return false;
    mutator.claimedBytes = mutator.allocatedBytes() + size;
    mutator.bufferTop = address;
    mutator.bufferEnd = address + size;
    mutator.bufferSize = wanted;
    return true;
  }

  /** The rest of the buffer stays zero, which a walk of eden skips. */
  static void retire(Mutator mutator) {
    mutator.claimedBytes = mutator.allocatedBytes();
    mutator.bufferTop = 0;
    mutator.bufferEnd = 0;
    mutator.heldBack = 0;
    mutator.bufferSize /= 4;
  }
}
