package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Ref;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** An isolate's modules and their packages. */
public final class Modules {
  /**
   * The guest's {@code Module} for a class; null until {@code java.base} is defined. It does not
   * allocate.
   */
  public @Ref int objectOf(GuestThread thread, VmClass type) {
    return 0;
  }

  /** Null for an unnamed module. */
  public @Nullable String nameOf(VmClass type) {
    return type.origin().imageModule();
  }

  void updateReferences(IntUnaryOperator update) {}
}
