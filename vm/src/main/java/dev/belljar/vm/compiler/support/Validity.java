package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.VmClass;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether the code that has been compiled for a method still does what its bytecode now would. */
public final class Validity {
  /** The classes whose methods it may have inlined. Kept only where classes can change. */
  private @Nullable Set<VmClass> inlined;

  /** Set while the world is stopped. */
  private boolean ended;

  public synchronized void dependOn(VmClass type) {
    if (inlined == null) inlined = new HashSet<>();
    inlined.add(type);
  }

  public synchronized boolean dependsOn(Set<VmClass> changed) {
    return inlined != null && !Collections.disjoint(inlined, changed);
  }

  public void end() {
    ended = true;
  }

  /** Compiled code calls this. */
  public static boolean hasEnded(Validity validity) {
    return validity.ended;
  }
}
