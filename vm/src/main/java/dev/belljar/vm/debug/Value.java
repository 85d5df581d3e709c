package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.runtime.GuestThread;
import org.jspecify.annotations.Nullable;

/** A value that outlasts a command or a safepoint. A reference is a root while it is held. */
final class Value {
  final Kind kind;
  private final long number;
  private final HostRoots.@Nullable Root root;

  /**
   * @param bits in the form that calls pass them
   */
  Value(GuestThread current, Kind kind, long bits) {
    this.kind = kind;
    number = bits;
    boolean isObject = kind == Kind.REFERENCE && (int) bits != 0;
    root = isObject ? current.isolate().registry().strongRoots().add((int) bits) : null;
  }

  long bits() {
    return root == null ? number : root.get();
  }

  void write(long slot) {
    if (kind.isWide()) Raw.putLong(slot, bits());
    else Raw.putInt(slot, (int) bits());
  }

  /** Lets go of the object now, and not when the host has collected this value. */
  void release() {
    if (root != null) root.clear();
  }

  boolean fits(GuestThread current, String descriptor) {
    return kind == Kind.of(descriptor.charAt(0))
        && (root == null || Types.isSubtype(current.classOf(root.get()), descriptor));
  }
}
