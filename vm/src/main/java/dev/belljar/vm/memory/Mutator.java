package dev.belljar.vm.memory;

/** A thread's way into its block: the values that every access needs, and its allocation buffer. */
public class Mutator {
  public final Memory memory;
  public final long base;

  /** Keeps a reference, as a count of words, within the block. */
  public final long wordMask;

  public final long addressMask;

  public final long cardBias;

  /**
   * The buffer is the addresses from top to end. It is young, and zeroed when the heap hands it
   * out.
   */
  public long bufferTop;

  public long bufferEnd;

  /** The size of the last buffer. The heap gives larger ones to threads that allocate much. */
  public int bufferSize;

  /** The bytes of heap that the thread has used or holds in its buffer. */
  public long claimedBytes;

  /** The bytes behind {@link #bufferEnd} that belong to the buffer too, but are held back. */
  public long heldBack;

  public Mutator(Memory memory) {
    this.memory = memory;
    this.base = memory.base();
    this.wordMask = (memory.size() >>> Layout.WORD_SHIFT) - 1;
    this.addressMask = memory.size() - 1;
    this.cardBias = memory.cardBias();
  }

  /** The pointer to an object. Up to {@link Layout#MAX_FIELD_OFFSET} may be added to it. */
  public final long pointer(@Ref int object) {
    return base + ((object & wordMask) << Layout.WORD_SHIFT);
  }

  /**
   * The pointer to an object plus an offset of any size, to which a small constant may be added.
   */
  public final long elementPointer(@Ref int array, long offset) {
    return base + (((long) array << Layout.WORD_SHIFT) + offset & addressMask);
  }

  /** Like {@link #tryAllocate}. A negative length does not fit. */
  public final @Ref int tryAllocateArray(int classId, int length, int elementShift) {
    int array = length < 0 ? 0 : tryAllocate(classId, Layout.arraySize(length, elementShift));
    if (array != 0) Raw.UNSAFE.putInt(null, pointer(array) + Layout.ARRAY_LENGTH, length);
    return array;
  }

  /** Takes an object from the buffer, or returns null if it does not fit. */
  public final @Ref int tryAllocate(int classId, long size) {
    long address = bufferTop;
    long next = address + size;
    if (next > bufferEnd) return 0;
    bufferTop = next;
    Raw.UNSAFE.putInt(null, base + address, classId);
    return (int) (address >>> Layout.WORD_SHIFT);
  }

  /**
   * Lets no more than so many bytes be taken from the buffer before the slow path is, which is how
   * a profiler sees the object at a chosen byte.
   */
  public final void limitBuffer(long bytes) {
    long room = bufferEnd - bufferTop + heldBack;
    long shift = Math.min(bytes, room) - (bufferEnd - bufferTop);
    bufferEnd += shift;
    claimedBytes += shift;
    heldBack -= shift;
  }

  /** Exact on the thread itself, and at a safepoint. */
  public final long allocatedBytes() {
    return claimedBytes - (bufferEnd - bufferTop);
  }
}
