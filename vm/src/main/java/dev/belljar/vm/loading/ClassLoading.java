package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestThread;
import org.jspecify.annotations.Nullable;

/** Finds classes by name. Not implemented yet. */
public final class ClassLoading {
  private ClassLoading() {}

  public static @Nullable VmClass findLoaded(GuestThread thread, VmClass from, String name) {
    throw new UnsupportedOperationException("findLoaded");
  }
}
