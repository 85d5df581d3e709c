package dev.belljar.vm.linker;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestThread;

/** Loads constants. Not implemented yet. */
public final class Constants {
  private Constants() {}

  public static long load(GuestThread thread, VmClass from, int index) {
    throw new UnsupportedOperationException("load");
  }
}
