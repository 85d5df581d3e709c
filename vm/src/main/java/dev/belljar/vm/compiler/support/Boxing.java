package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;

/**
 * {@code Integer.valueOf} and {@code Long.valueOf}, with the guest's own caches. Each of the two
 * classes has one field.
 */
public final class Boxing {
  private static final int FIRST_CACHED = -128;

  private Boxing() {}

  public static VmClass cacheHolder(GuestThread thread, VmClass type) {
    return thread.jdkClass(
        type.name().equals("java/lang/Long")
            ? "java/lang/Long$LongCache"
            : "java/lang/Integer$IntegerCache");
  }

  /** Returns null if the thread's allocation buffer has no room. */
  public static @Ref int tryInteger(ThreadContext thread, int value, @Ref int cache, int classId) {
    if (isCached(thread, value, cache)) return cached(thread, value, cache);
    int box = thread.tryAllocate(classId, Layout.FIRST_FIELD + Long.BYTES);
    if (box != 0) Raw.putInt(thread.pointer(box) + Layout.FIRST_FIELD, value);
    return box;
  }

  public static @Ref int tryLong(ThreadContext thread, long value, @Ref int cache, int classId) {
    if (isCached(thread, value, cache)) return cached(thread, value, cache);
    int box = thread.tryAllocate(classId, Layout.FIRST_FIELD + Long.BYTES);
    if (box != 0) Raw.putLong(thread.pointer(box) + Layout.FIRST_FIELD, value);
    return box;
  }

  /**
   * The box in the cache, if {@code valueOf} would give that.
   *
   * @param none what stands for a new box. It is a place in the null page, and so no object's
   */
  public static int cachedOrNone(ThreadContext thread, long value, @Ref int cache, int none) {
    return isCached(thread, value, cache) ? cached(thread, value, cache) : none;
  }

  private static boolean isCached(ThreadContext thread, long value, @Ref int cache) {
    return Long.compareUnsigned(
            value - FIRST_CACHED, Raw.getInt(thread.pointer(cache) + Layout.ARRAY_LENGTH))
        < 0;
  }

  private static @Ref int cached(ThreadContext thread, long value, @Ref int cache) {
    return Raw.getInt(
        thread.elementPointer(cache, (value - FIRST_CACHED) * Layout.REFERENCE_SIZE)
            + Layout.ARRAY_ELEMENTS);
  }

  /** The slow path, which may collect. */
  static @Ref int box(GuestThread thread, VmClass type, long value) {
    VmClass holder = cacheHolder(thread, type);
    int cache =
        thread.memory.getInt(
            Layout.address(Mirrors.existing(thread, holder)) + holder.field("cache").offset());
    if (isCached(thread, value, cache)) return cached(thread, value, cache);
    return Boxes.box(thread, type.field("value").kind(), value);
  }
}
