package dev.belljar.vm.compiler.shortcuts;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Mirrors;

/** Questions about classes that need a frame only to throw for null. */
public final class ClassShortcuts {
  private ClassShortcuts() {}

  public static long isAssignableFrom(ThreadContext thread, @Ref int mirror, @Ref int other) {
    if (other == 0) return Shortcuts.DECLINED;
    return Mirrors.classOf(thread, other).isSubtypeOf(Mirrors.classOf(thread, mirror)) ? 1 : 0;
  }
}
