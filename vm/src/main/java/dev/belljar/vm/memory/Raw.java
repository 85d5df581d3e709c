package dev.belljar.vm.memory;

import java.nio.ByteOrder;
import java.util.Objects;
import java.util.Set;
import jdk.internal.misc.Unsafe;

/**
 * Unchecked access by pointer. Callers answer for the range; guest values go through {@link
 * Memory}.
 */
public final class Raw {
  /** Public so that the hottest code can name the host's intrinsics without a wrapper to inline. */
  public static final Unsafe UNSAFE = Unsafe.getUnsafe();

  public static final boolean BIG_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN;

  /** Whether the processor may make a thread's stores visible out of order. */
  public static final boolean REORDERS_STORES =
      !Set.of("amd64", "x86_64").contains(System.getProperty("os.arch"));

  private Raw() {}

  /** Copies from the start of a host array. */
  public static void copy(byte[] from, long pointer, int length) {
    Objects.checkFromIndexSize(0, length, from.length);
    UNSAFE.copyMemory(from, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, pointer, length);
  }

  /** Copies to the start of a host array. */
  public static void copy(long pointer, byte[] into, int length) {
    Objects.checkFromIndexSize(0, length, into.length);
    UNSAFE.copyMemory(null, pointer, into, Unsafe.ARRAY_BYTE_BASE_OFFSET, length);
  }

  /** Does nothing unless the length is positive. */
  public static void zero(long pointer, long length) {
    if (length <= 0) return;
    // An odd length lets the host use memset instead of storing one word at a time.
    UNSAFE.setMemory(null, pointer, length - (~length & 1), (byte) 0);
    UNSAFE.putByte(null, pointer + length - 1, (byte) 0);
  }

  public static int getInt(long pointer) {
    return UNSAFE.getInt(null, pointer);
  }

  public static void putInt(long pointer, int value) {
    UNSAFE.putInt(null, pointer, value);
  }

  public static long getLong(long pointer) {
    return UNSAFE.getLong(null, pointer);
  }

  public static void putLong(long pointer, long value) {
    UNSAFE.putLong(null, pointer, value);
  }
}
