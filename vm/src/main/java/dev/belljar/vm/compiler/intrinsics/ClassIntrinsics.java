package dev.belljar.vm.compiler.intrinsics;

import dev.belljar.vm.classes.SubtypeCache;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;

/** Intrinsics for the natives of {@code Class} that need a frame only to throw for null. */
public final class ClassIntrinsics {
  private ClassIntrinsics() {}

  public static long isAssignableFrom(ThreadContext thread, @Ref int mirror, @Ref int other) {
    if (other == 0) return PartialIntrinsics.DECLINED;
    return SubtypeCache.isSubtype(thread, mirroredId(thread, other), mirroredId(thread, mirror));
  }

  private static int mirroredId(ThreadContext thread, @Ref int mirror) {
    return Raw.UNSAFE.getInt(null, thread.pointer(mirror) + Layout.MIRRORED_CLASS_ID)
        & Layout.MAX_CLASSES - 1;
  }
}
