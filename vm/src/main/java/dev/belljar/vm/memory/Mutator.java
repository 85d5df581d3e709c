package dev.belljar.vm.memory;

import dev.belljar.vm.bytecode.Kind;
import java.util.function.Consumer;

/** A thread's way into its block: the values that every access needs, and its allocation buffer. */
public class Mutator {
  private static final int[] NO_LOG = {};
  private static final int LOG_LENGTH = 256;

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

  final SnapshotLog snapshotLog;

  /** The thread's own part of the snapshot log. */
  private @Ref int[] log = NO_LOG;

  private int logged;

  public Mutator(Memory memory) {
    this.snapshotLog = memory.snapshotLog();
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

  public final void putReference(long address, @Ref int value) {
    Barrier.store(this, memory.pointer(address), value);
  }

  /** The reverse of {@link Memory#get}. */
  public final void put(Kind kind, long address, long value) {
    switch (kind) {
      case BOOLEAN -> memory.putByte(address, (byte) (value & 1));
      case BYTE -> memory.putByte(address, (byte) value);
      case CHAR, SHORT -> memory.putShort(address, (short) value);
      case INT, FLOAT -> memory.putInt(address, (int) value);
      case REFERENCE -> putReference(address, (int) value);
      case LONG, DOUBLE -> memory.putLong(address, value);
      case VOID -> throw new IllegalArgumentException("void has no value");
    }
  }

  final void log(@Ref int object) {
    if (object == 0) return;
    if (logged == log.length) renewLog();
    log[logged++] = object;
  }

  private void renewLog() {
    flushLog();
    log = new int[LOG_LENGTH];
  }

  /** Hands in the thread's part of the log. Others may call this while the thread is stopped. */
  public final void flushLog() {
    Consumer<int[]> marker = snapshotLog.marker;
    if (marker != null && logged > 0) marker.accept(log);
    log = NO_LOG;
    logged = 0;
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
