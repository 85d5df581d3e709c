package dev.belljar.vm.compiler.support;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import jdk.internal.misc.Unsafe;

/**
 * Leaf calls from compiled code. They need no frame, because they never collect, block or throw.
 */
public final class LeafCalls {
  /** The most iterations of a counted loop between two polls. */
  public static final int STRIP = 1024;

  /** How many stores of a loop can be staged, each in its own part of the staging buffer. */
  public static final int STAGES = 3;

  /** The parts are a little out of step, so that they do not share the sets of a cache. */
  public static final long STAGE_SIZE = STRIP * Long.BYTES + 256;

  private LeafCalls() {}

  /** Returns null if the thread's allocation buffer has no room. */
  public static @Ref int tryAllocate(ThreadContext thread, VmClass type) {
    return thread.tryAllocate(type.id(), type.instanceSize());
  }

  /** Returns null unless the thread's allocation buffer has room for all rows. */
  public static @Ref int tryMatrix(ThreadContext thread, int rows, int columns, VmClass type) {
    VmClass rowType = type.component();
    long room = thread.bufferEnd - thread.bufferTop - Layout.arraySize(rows, type.elementShift());
    long rowSize = Layout.arraySize(columns, rowType.elementShift());
    if ((rows | columns) < 0 || rows > room || rowSize > room || rows * rowSize > room) return 0;
    Prices.spendOnDimension(thread, 1, rows);
    Prices.spendOnDimension(thread, rows, columns);
    int matrix = thread.tryAllocateArray(type.id(), rows, type.elementShift());
    // All of them are young, so the stores need no barrier.
    for (int i = 0; i < rows; i++)
      thread.memory.putInt(
          Layout.element(matrix, i, type.elementShift()),
          thread.tryAllocateArray(rowType.id(), columns, rowType.elementShift()));
    return matrix;
  }

  /**
   * Loads an element that was hoisted above its range check, or gives null if there is no such
   * element.
   */
  public static @Ref int referenceOrNull(ThreadContext thread, @Ref int array, int index) {
    boolean exists = index >= 0 && index < thread.memory.arrayLength(array);
    return exists ? thread.memory.getInt(Layout.element(array, index, Kind.REFERENCE.shift())) : 0;
  }

  /** Tests a {@link Guard}. */
  public static boolean holds(ThreadContext thread, int address, long serial) {
    return UNSAFE.getLong(null, thread.base + address) == serial;
  }

  public static boolean isReplaced(ThreadContext thread, VmMethod method) {
    return thread.overlays.replaces(method);
  }

  public static int idIfPresent(ThreadContext thread, int address, long serial, int classId) {
    return UNSAFE.getLong(null, thread.base + address) == serial ? classId : -1;
  }

  /** JVMS 6.5, bastore. */
  public static int narrowForArray(int value, int arrayClassId, int booleanArrayId) {
    return arrayClassId == booleanArrayId ? value & 1 : value;
  }

  public static boolean refersTo(ThreadContext thread, @Ref int self, int offset, @Ref int object) {
    return UNSAFE.getInt(null, thread.pointer(self) + offset) == object;
  }

  /** A use of the reference, so that it stays a root until here. */
  public static void keepAlive(@Ref int object) {}

  public static void loadFence() {
    UNSAFE.loadFence();
  }

  public static void storeFence() {
    UNSAFE.storeFence();
  }

  public static void fullFence(ThreadContext thread) {
    if (!thread.runsAlone) UNSAFE.fullFence();
  }

  public static @Ref int takeException(ThreadContext thread) {
    return ((GuestThread) thread).takeException();
  }

  public static GuestException raise(ThreadContext thread, @Ref int throwable) {
    return ((GuestThread) thread).raise(throwable);
  }

  public static void prepareStaging(ThreadContext thread) {
    var _ = thread.stagingBuffer((int) (STAGES * STAGE_SIZE));
  }

  /** Copies the stores of one strip to where they belong. */
  public static void flushStaged(ThreadContext thread, long from, long pointer, long size) {
    UNSAFE.copyMemory(
        thread.stagingBuffer, Unsafe.ARRAY_BYTE_BASE_OFFSET + from, null, pointer, size);
  }

  /**
   * Whether an access would come after a store of the same strip to the same element.
   *
   * @param lead by how many iterations the access gets to each element before the store
   */
  public static boolean meetsStaged(@Ref int accessed, @Ref int stored, long lead) {
    return accessed == stored && lead < 0 && lead >= -STRIP;
  }

  /**
   * The pointer to an array, to which the offset of any element below the length may be added
   * unmasked.
   */
  public static long wholeArray(ThreadContext thread, @Ref int array, int length, int shift) {
    long address = (long) array << Layout.WORD_SHIFT & thread.addressMask;
    if (address + (Integer.toUnsignedLong(length) << shift) > thread.addressMask)
      throw pastTheEnd();
    return thread.base + address;
  }

  private static CorruptGuestError pastTheEnd() {
    return new CorruptGuestError("an array reaches past the end of the isolate's memory");
  }
}
