package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.ClassLinker;
import dev.belljar.vm.runtime.GuestThread;

/** Verifies classes. Not implemented yet. */
public final class Verification implements ClassLinker {
  @Override
  public void link(GuestThread thread, VmClass type) {
    throw new UnsupportedOperationException("link");
  }
}
