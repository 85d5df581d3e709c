package dev.belljar.vm.gc;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Ref;

/**
 * Hands out zeroed memory to any number of threads: buffers in eden, and large objects in old
 * space.
 */
final class Allocator {
  private static final int SMALLEST_BUFFER = 1 << 10;
  private static final int LARGEST_BUFFER = 32 << 10;

  private final Spaces spaces;

  Allocator(Spaces spaces) {
    this.spaces = spaces;
  }

  /** Like the other methods, returns null if there is no room. */
  @Ref
  int allocateBuffered(Mutator mutator, int classId, long size) {
    // A buffer is not given up for an object that would waste much of the next one.
    if (size <= LARGEST_BUFFER / 8 && refill(mutator, size))
      return mutator.tryAllocate(classId, size);
    return allocateYoung(mutator, classId, size);
  }

  private boolean refill(Mutator mutator, long atLeast) {
    int wanted = Math.clamp(2L * mutator.bufferSize, SMALLEST_BUFFER, LARGEST_BUFFER);
    long size = Math.max(wanted, atLeast);
    long address = spaces.eden.claim(size);
    if (address == 0) return false;
    spaces.eden.zero(spaces.memory, address, size);
    mutator.claimedBytes = mutator.allocatedBytes() + size;
    mutator.bufferTop = address;
    mutator.bufferEnd = address + size;
    mutator.bufferSize = wanted;
    return true;
  }

  /** Eden is never walked, so the rest of the buffer needs no filler. */
  static void retireBuffer(Mutator mutator) {
    mutator.claimedBytes = mutator.allocatedBytes();
    mutator.bufferTop = 0;
    mutator.bufferEnd = 0;
    mutator.heldBack = 0;
    mutator.bufferSize /= 4;
  }

  @Ref
  int allocateYoung(Mutator mutator, int classId, long size) {
    return allocateIn(mutator, spaces.eden, classId, size);
  }

  synchronized @Ref int allocateOld(Mutator mutator, int classId, long size) {
    if (size > spaces.room() - spaces.eden.capacity()) return 0;
    spaces.oldCrossings.record(spaces.old.top(), size);
    return allocateIn(mutator, spaces.old, classId, size);
  }

  private @Ref int allocateIn(Mutator mutator, Space space, int classId, long size) {
    long address = space.claim(size);
    if (address == 0) return 0;
    mutator.claimedBytes += size;
    space.zero(spaces.memory, address, size);
    spaces.memory.putInt(address + Layout.CLASS_ID, classId);
    return Layout.reference(address);
  }
}
