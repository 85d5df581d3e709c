package dev.belljar.vm.jdk.misc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;

/**
 * The plain loads and stores of {@code Unsafe}. A place is an object and an offset; with a null
 * object the offset is an address in the block. Either way it is masked to stay inside.
 */
@NativesOf(UnsafeNatives.UNSAFE)
public final class UnsafeAccess {
  private UnsafeAccess() {}

  static long pointer(ThreadContext thread, @Ref int object, long offset) {
    return thread.memory.pointer(Layout.address(object) + offset);
  }

  @Native(leaf = true, pure = true)
  public static boolean getBoolean(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getByte(null, pointer(thread, object, offset)) != 0;
  }

  @Native(leaf = true)
  public static void putBoolean(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, boolean value) {
    UNSAFE.putBoolean(null, pointer(thread, object, offset), value);
  }

  @Native(leaf = true, pure = true)
  public static byte getByte(ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getByte(null, pointer(thread, object, offset));
  }

  @Native(leaf = true)
  public static void putByte(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, byte value) {
    UNSAFE.putByte(null, pointer(thread, object, offset), value);
  }

  @Native(
      name = {"getShort", "getShortUnaligned"},
      leaf = true,
      pure = true)
  public static short getShort(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getShort(null, pointer(thread, object, offset));
  }

  @Native(
      name = {"putShort", "putShortUnaligned"},
      leaf = true)
  public static void putShort(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, short value) {
    UNSAFE.putShort(null, pointer(thread, object, offset), value);
  }

  @Native(
      name = {"getChar", "getCharUnaligned"},
      leaf = true,
      pure = true)
  public static char getChar(ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getChar(null, pointer(thread, object, offset));
  }

  @Native(
      name = {"putChar", "putCharUnaligned"},
      leaf = true)
  public static void putChar(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, char value) {
    UNSAFE.putChar(null, pointer(thread, object, offset), value);
  }

  @Native(
      name = {"getInt", "getIntUnaligned"},
      leaf = true,
      pure = true)
  public static int getInt(ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getInt(null, pointer(thread, object, offset));
  }

  @Native(
      name = {"putInt", "putIntUnaligned"},
      leaf = true)
  public static void putInt(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, int value) {
    UNSAFE.putInt(null, pointer(thread, object, offset), value);
  }

  @Native(
      name = {"getLong", "getLongUnaligned"},
      leaf = true,
      pure = true)
  public static long getLong(ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getLong(null, pointer(thread, object, offset));
  }

  @Native(
      name = {"putLong", "putLongUnaligned"},
      leaf = true)
  public static void putLong(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, long value) {
    UNSAFE.putLong(null, pointer(thread, object, offset), value);
  }

  @Native(leaf = true, pure = true)
  public static float getFloat(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getFloat(null, pointer(thread, object, offset));
  }

  @Native(leaf = true)
  public static void putFloat(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, float value) {
    UNSAFE.putFloat(null, pointer(thread, object, offset), value);
  }

  @Native(leaf = true, pure = true)
  public static double getDouble(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    return UNSAFE.getDouble(null, pointer(thread, object, offset));
  }

  @Native(leaf = true)
  public static void putDouble(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, double value) {
    UNSAFE.putDouble(null, pointer(thread, object, offset), value);
  }

  @Native(leaf = true, pure = true)
  public static @Ref int getReference(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset) {
    // Reflection reads a referent this way.
    return Barrier.keepAlive(thread, UNSAFE.getInt(null, pointer(thread, object, offset)));
  }

  @Native(leaf = true)
  public static void putReference(
      ThreadContext thread, @Ref int unsafe, @Ref int object, long offset, @Ref int value) {
    Barrier.store(thread, pointer(thread, object, offset), value);
  }
}
