package dev.belljar.vm.jdk.misc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Ref;

/**
 * The ordered and atomic accesses of {@code Unsafe}. The JDK writes the weaker orders in terms of
 * the strongest, which would put a full fence after every releasing store, so those are bound too.
 */
@NativesOf(UnsafeNatives.UNSAFE)
public final class UnsafeAtomics {
  private UnsafeAtomics() {}

  /** Clears the low bits, because a misaligned atomic access can trap. */
  private static long aligned(ThreadContext thread, @Ref int object, long offset, int size) {
    return UnsafeAccess.pointer(thread, object, offset & -size);
  }

  @Native(leaf = true)
  public static void fullFence(@Ref int unsafe) {
    UNSAFE.fullFence();
  }

  @Native(leaf = true)
  public static void loadFence(@Ref int unsafe) {
    UNSAFE.loadFence();
  }

  @Native(leaf = true)
  public static void storeFence(@Ref int unsafe) {
    UNSAFE.storeFence();
  }

  @Native(leaf = true)
  public static void storeStoreFence(@Ref int unsafe) {
    UNSAFE.storeStoreFence();
  }

  @Native(leaf = true)
  public static boolean getBooleanVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getByteVolatile(null, aligned(thread, object, offset, Byte.BYTES)) != 0;
  }

  @Native(leaf = true)
  public static void putBooleanVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, boolean value) {
    UNSAFE.putBooleanVolatile(null, aligned(thread, object, offset, Byte.BYTES), value);
  }

  @Native(leaf = true)
  public static byte getByteVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getByteVolatile(null, aligned(thread, object, offset, Byte.BYTES));
  }

  @Native(leaf = true)
  public static void putByteVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, byte value) {
    UNSAFE.putByteVolatile(null, aligned(thread, object, offset, Byte.BYTES), value);
  }

  @Native(leaf = true)
  public static short getShortVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getShortVolatile(null, aligned(thread, object, offset, Short.BYTES));
  }

  @Native(leaf = true)
  public static void putShortVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, short value) {
    UNSAFE.putShortVolatile(null, aligned(thread, object, offset, Short.BYTES), value);
  }

  @Native(leaf = true)
  public static char getCharVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getCharVolatile(null, aligned(thread, object, offset, Character.BYTES));
  }

  @Native(leaf = true)
  public static void putCharVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, char value) {
    UNSAFE.putCharVolatile(null, aligned(thread, object, offset, Character.BYTES), value);
  }

  @Native(
      name = {
        "getIntVolatile",
        "getIntAcquire",
        "getIntOpaque",
        "getReferenceVolatile",
        "getReferenceAcquire",
        "getReferenceOpaque"
      },
      leaf = true)
  public static int getIntVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getIntVolatile(null, aligned(thread, object, offset, Integer.BYTES));
  }

  @Native(leaf = true)
  public static void putIntVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, int value) {
    UNSAFE.putIntVolatile(null, aligned(thread, object, offset, Integer.BYTES), value);
  }

  @Native(
      name = {"getLongVolatile", "getLongAcquire", "getLongOpaque"},
      leaf = true)
  public static long getLongVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getLongVolatile(null, aligned(thread, object, offset, Long.BYTES));
  }

  @Native(leaf = true)
  public static void putLongVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, long value) {
    UNSAFE.putLongVolatile(null, aligned(thread, object, offset, Long.BYTES), value);
  }

  @Native(leaf = true)
  public static float getFloatVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getFloatVolatile(null, aligned(thread, object, offset, Float.BYTES));
  }

  @Native(leaf = true)
  public static void putFloatVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, float value) {
    UNSAFE.putFloatVolatile(null, aligned(thread, object, offset, Float.BYTES), value);
  }

  @Native(leaf = true)
  public static double getDoubleVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getDoubleVolatile(null, aligned(thread, object, offset, Double.BYTES));
  }

  @Native(leaf = true)
  public static void putDoubleVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, double value) {
    UNSAFE.putDoubleVolatile(null, aligned(thread, object, offset, Double.BYTES), value);
  }

  @Native(
      name = {"putIntRelease", "putIntOpaque"},
      leaf = true)
  public static void putIntRelease(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, int value) {
    UNSAFE.putIntRelease(null, aligned(thread, object, offset, Integer.BYTES), value);
  }

  @Native(
      name = {
        "compareAndSetInt",
        "weakCompareAndSetInt",
        "weakCompareAndSetIntPlain",
        "weakCompareAndSetIntAcquire",
        "weakCompareAndSetIntRelease"
      },
      leaf = true)
  public static boolean compareAndSetInt(
      ThreadContext thread,
      @Ref int unsafe,
      @Ref int object,
      long offset,
      int expected,
      int value) {
    long pointer = aligned(thread, object, offset, Integer.BYTES);
    // With no object it may be in a mapped file, which other processes use too.
    return object == 0
        ? UNSAFE.compareAndSetInt(null, pointer, expected, value)
        : thread.compareAndSetInt(pointer, expected, value);
  }

  @Native(leaf = true)
  public static int compareAndExchangeInt(
      ThreadContext thread,
      @Ref int unsafe,
      @Ref int object,
      long offset,
      int expected,
      int value) {
    return UNSAFE.compareAndExchangeInt(
        null, aligned(thread, object, offset, Integer.BYTES), expected, value);
  }

  @Native(leaf = true)
  public static int getAndAddInt(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, int value) {
    return UNSAFE.getAndAddInt(null, aligned(thread, object, offset, Integer.BYTES), value);
  }

  @Native(leaf = true)
  public static int getAndSetInt(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, int value) {
    return UNSAFE.getAndSetInt(null, aligned(thread, object, offset, Integer.BYTES), value);
  }

  @Native(
      name = {"putLongRelease", "putLongOpaque"},
      leaf = true)
  public static void putLongRelease(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, long value) {
    UNSAFE.putLongRelease(null, aligned(thread, object, offset, Long.BYTES), value);
  }

  @Native(
      name = {
        "compareAndSetLong",
        "weakCompareAndSetLong",
        "weakCompareAndSetLongPlain",
        "weakCompareAndSetLongAcquire",
        "weakCompareAndSetLongRelease"
      },
      leaf = true)
  public static boolean compareAndSetLong(
      ThreadContext thread,
      @Ref int unsafe,
      @Ref int object,
      long offset,
      long expected,
      long value) {
    long pointer = aligned(thread, object, offset, Long.BYTES);
    return object == 0
        ? UNSAFE.compareAndSetLong(null, pointer, expected, value)
        : thread.compareAndSetLong(pointer, expected, value);
  }

  @Native(leaf = true)
  public static long compareAndExchangeLong(
      ThreadContext thread,
      @Ref int unsafe,
      @Ref int object,
      long offset,
      long expected,
      long value) {
    return UNSAFE.compareAndExchangeLong(
        null, aligned(thread, object, offset, Long.BYTES), expected, value);
  }

  @Native(leaf = true)
  public static long getAndAddLong(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, long value) {
    return UNSAFE.getAndAddLong(null, aligned(thread, object, offset, Long.BYTES), value);
  }

  @Native(leaf = true)
  public static long getAndSetLong(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, long value) {
    return UNSAFE.getAndSetLong(null, aligned(thread, object, offset, Long.BYTES), value);
  }

  @Native(leaf = true)
  public static void putReferenceVolatile(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, @Ref int value) {
    long slot = beforeStore(thread, object, offset);
    putIntVolatile(thread, unsafe, object, offset, value);
    Barrier.afterStore(thread, slot);
  }

  @Native(
      name = {"putReferenceRelease", "putReferenceOpaque"},
      leaf = true)
  public static void putReferenceRelease(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, @Ref int value) {
    long slot = beforeStore(thread, object, offset);
    putIntRelease(thread, unsafe, object, offset, value);
    Barrier.afterStore(thread, slot);
  }

  @Native(
      name = {
        "compareAndSetReference",
        "weakCompareAndSetReference",
        "weakCompareAndSetReferencePlain",
        "weakCompareAndSetReferenceAcquire",
        "weakCompareAndSetReferenceRelease"
      },
      leaf = true)
  public static boolean compareAndSetReference(
      ThreadContext thread,
      @Ref int unsafe,
      @Ref int object,
      long offset,
      @Ref int expected,
      @Ref int value) {
    Barrier.afterStore(thread, beforeStore(thread, object, offset));
    return compareAndSetInt(thread, unsafe, object, offset, expected, value);
  }

  @Native(leaf = true)
  public static @Ref int compareAndExchangeReference(
      ThreadContext thread,
      @Ref int unsafe,
      @Ref int object,
      long offset,
      @Ref int expected,
      @Ref int value) {
    Barrier.afterStore(thread, beforeStore(thread, object, offset));
    return compareAndExchangeInt(thread, unsafe, object, offset, expected, value);
  }

  @Native(leaf = true)
  public static @Ref int getAndSetReference(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, @Ref int value) {
    Barrier.afterStore(thread, beforeStore(thread, object, offset));
    return getAndSetInt(thread, unsafe, object, offset, value);
  }

  /** Returns the slot's pointer. A leaf has no safepoint, so its card may be marked at any time. */
  private static long beforeStore(ThreadContext thread, @Ref int object, long offset) {
    long slot = aligned(thread, object, offset, Integer.BYTES);
    Barrier.beforeStore(thread, slot);
    return slot;
  }
}
