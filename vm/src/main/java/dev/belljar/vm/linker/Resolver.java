package dev.belljar.vm.linker;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;

/** Resolves the symbolic references of a constant pool. Not implemented yet. */
public final class Resolver {
  private Resolver() {}

  public static VmClass resolveClass(GuestThread thread, VmClass from, int index) {
    throw new UnsupportedOperationException("resolveClass");
  }

  public static VmField resolveField(GuestThread thread, VmMethod from, int pc) {
    throw new UnsupportedOperationException("resolveField");
  }

  public static CallTarget resolveCall(GuestThread thread, VmMethod from, int pc) {
    throw new UnsupportedOperationException("resolveCall");
  }
}
