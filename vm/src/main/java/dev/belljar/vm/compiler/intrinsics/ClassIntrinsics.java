package dev.belljar.vm.compiler.intrinsics;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Mirrors;

/** Intrinsics for the natives of {@code Class} that need a frame only to throw for null. */
public final class ClassIntrinsics {
  private ClassIntrinsics() {}

  public static long isAssignableFrom(ThreadContext thread, @Ref int mirror, @Ref int other) {
    if (other == 0) return PartialIntrinsics.DECLINED;
    return Mirrors.classOf(thread, other).isSubtypeOf(Mirrors.classOf(thread, mirror)) ? 1 : 0;
  }
}
