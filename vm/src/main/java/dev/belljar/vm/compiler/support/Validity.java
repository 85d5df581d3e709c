package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.VmClass;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether the code that has been compiled for a method still does what its bytecode now would. */
public final class Validity {
  /**
   * The classes whose methods the code may have inlined. It is kept only where classes can change.
   */
  private @Nullable Set<VmClass> inlined;

  /** A hot swap sets this while the world is stopped. */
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

  /** The test of a swap guard, which compiled code calls. */
  public static boolean hasEnded(Validity validity) {
    return validity.ended;
  }
}
