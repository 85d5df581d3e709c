package dev.belljar.vm.compiler.intrinsics;

import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsics.*;
import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.Shape;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import org.objectweb.asm.Opcodes;

/** Intrinsics that copy, compare, fill and make arrays. */
public final class ArrayIntrinsics {
  private static final int SHORT_COPY = 16;
  private static final int REFERENCE_SHIFT = 2;

  // The basic types that ArraysSupport.vectorizedHashCode takes; this one stands for unsigned
  // bytes.
  private static final int T_UNSIGNED_BYTE = Opcodes.T_BOOLEAN;

  private ArrayIntrinsics() {}

  public static long arraycopy(
      ThreadContext thread, @Ref int source, int from, @Ref int target, int to, int count) {
    if (source == 0 || target == 0) return DECLINED;
    VmClass type = thread.classOf(source);
    VmClass targetType = thread.classOf(target);
    if (!targetType.isArray() || (type != targetType && !type.isSubtypeOf(targetType)))
      return DECLINED;
    int shift = type.elementShift();
    long read = range(thread, source, from, count, shift);
    long written = range(thread, target, to, count, shift);
    if (read == 0 || written == 0) return DECLINED;
    Prices.spendOnElements(thread, count);
    boolean holdsReferences = type.shape() == Shape.REFERENCE_ARRAY;
    if (holdsReferences) Barrier.beforeStores(thread, written, count << REFERENCE_SHIFT);
    copy(read, written, count << shift);
    if (holdsReferences) Barrier.afterStores(thread, written, count << REFERENCE_SHIFT);
    return 0;
  }

  /** {@code System.arraycopy}, for callers that know both arguments to be byte arrays. */
  public static long copyBytes(
      ThreadContext thread, @Ref int source, int from, @Ref int target, int to, int count) {
    long read = range(thread, source, from, count, 0);
    long written = range(thread, target, to, count, 0);
    if (read == 0 || written == 0) return DECLINED;
    Prices.spendOnElements(thread, count);
    copy(read, written, count);
    return 0;
  }

  /** Short runs are read whole, as two overlapping words, before they are written. */
  private static void copy(long from, long to, int size) {
    if (size > SHORT_COPY) {
      UNSAFE.copyMemory(null, from, null, to, size);
    } else if (size >= Long.BYTES) {
      long first = UNSAFE.getLong(null, from);
      UNSAFE.putLong(null, to + size - Long.BYTES, UNSAFE.getLong(null, from + size - Long.BYTES));
      UNSAFE.putLong(null, to, first);
    } else if (size >= Integer.BYTES) {
      int first = UNSAFE.getInt(null, from);
      UNSAFE.putInt(
          null, to + size - Integer.BYTES, UNSAFE.getInt(null, from + size - Integer.BYTES));
      UNSAFE.putInt(null, to, first);
    } else if (size > 1) {
      short first = UNSAFE.getShort(null, from);
      UNSAFE.putShort(
          null, to + size - Short.BYTES, UNSAFE.getShort(null, from + size - Short.BYTES));
      UNSAFE.putShort(null, to, first);
    } else if (size == 1) {
      UNSAFE.putByte(null, to, UNSAFE.getByte(null, from));
    }
  }

  /** The offset of the first byte that differs, or -1. It reads up to seven bytes past the ends. */
  static int mismatch(ThreadContext thread, long a, long b, int size) {
    for (int at = 0; at < size; at += Long.BYTES) {
      long difference = UNSAFE.getLong(null, a + at) ^ UNSAFE.getLong(null, b + at);
      if (difference == 0) continue;
      Prices.spendOnElements(thread, at);
      int found =
          at
              + ((Raw.BIG_ENDIAN
                      ? Long.numberOfLeadingZeros(difference)
                      : Long.numberOfTrailingZeros(difference))
                  >> 3);
      return found < size ? found : -1;
    }
    Prices.spendOnElements(thread, size);
    return -1;
  }

  /**
   * With no mismatch, the JDK's result is the complement of the number of elements left to check.
   */
  public static long vectorizedMismatch(
      ThreadContext thread,
      @Ref int a,
      long aOffset,
      @Ref int b,
      long bOffset,
      int length,
      int shift) {
    if (shift < 0 || shift > Layout.WORD_SHIFT || length < 0 || length > MAX_BYTES >> shift)
      return DECLINED;
    return mismatch(
            thread,
            thread.elementPointer(a, aOffset),
            thread.elementPointer(b, bOffset),
            length << shift)
        >> shift;
  }

  public static long vectorizedHashCode(
      ThreadContext thread, @Ref int array, int from, int length, int initial, int basicType) {
    long bytes =
        basicType == T_UNSIGNED_BYTE || basicType == Opcodes.T_BYTE
            ? range(thread, array, from, length, 0)
            : 0;
    if (bytes == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    int mask = basicType == T_UNSIGNED_BYTE ? 0xff : -1;
    int hash = initial;
    long end = bytes + length;
    // Four at a time, so that only one multiplication in four waits for the last.
    for (; bytes + 4 <= end; bytes += 4) {
      hash =
          hash * (31 * 31 * 31 * 31)
              + (UNSAFE.getByte(null, bytes) & mask) * (31 * 31 * 31)
              + (UNSAFE.getByte(null, bytes + 1) & mask) * (31 * 31)
              + (UNSAFE.getByte(null, bytes + 2) & mask) * 31
              + (UNSAFE.getByte(null, bytes + 3) & mask);
    }
    for (; bytes < end; bytes++) hash = 31 * hash + (UNSAFE.getByte(null, bytes) & mask);
    return hash;
  }

  public static long fillInts(ThreadContext thread, @Ref int array, int value) {
    int length = length(thread, array);
    long start = range(thread, array, 0, length, 2);
    if (start == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    for (int i = 0; i < length; i++) UNSAFE.putInt(null, start + ((long) i << 2), value);
    return 0;
  }

  public static long fillBytes(ThreadContext thread, @Ref int array, int value) {
    int length = length(thread, array);
    long start = range(thread, array, 0, length, 0);
    if (start == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    UNSAFE.setMemory(null, start, length, (byte) value);
    return 0;
  }

  public static long newArray(ThreadContext thread, @Ref int component, int length) {
    VmClass type = component == 0 ? null : Mirrors.classOf(thread, component).existingArrayClass();
    int array = type == null ? 0 : thread.tryAllocateArray(type.id(), length, type.elementShift());
    if (array == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    return array;
  }

  /** {@code Object.clone}. The copy is young, so it needs no card marks. */
  public static long cloneObject(ThreadContext thread, @Ref int object) {
    VmClass type = thread.classOf(object);
    return type.isArray() ? cloneArray(thread, object, type) : cloneInstance(thread, object, type);
  }

  private static long cloneInstance(ThreadContext thread, @Ref int object, VmClass type) {
    VmClass cloneable = ((GuestThread) thread).known().cloneable;
    if (!Allocation.isPlain(type) || !type.implementsInterface(cloneable)) return DECLINED;
    int copy = thread.tryAllocate(type.id(), type.instanceSize());
    if (copy == 0) return DECLINED;
    copy(
        thread.pointer(object) + Layout.FIRST_FIELD,
        thread.pointer(copy) + Layout.FIRST_FIELD,
        type.instanceSize() - Layout.FIRST_FIELD);
    return copy;
  }

  private static long cloneArray(ThreadContext thread, @Ref int array, VmClass type) {
    int length = length(thread, array);
    long content = range(thread, array, 0, length, type.elementShift());
    int copy = content == 0 ? 0 : thread.tryAllocateArray(type.id(), length, type.elementShift());
    if (copy == 0) return DECLINED;
    Prices.spendOnElements(thread, length);
    copy(content, thread.pointer(copy) + Layout.ARRAY_ELEMENTS, length << type.elementShift());
    return copy;
  }
}
