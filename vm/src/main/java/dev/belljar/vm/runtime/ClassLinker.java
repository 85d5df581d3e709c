package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.VmClass;

/** Links a class before it is initialised (JVMS 5.4). The layers above the runtime supply this. */
public interface ClassLinker {
  /** Verifies the class and its supertypes and marks them so, or throws the guest's error. */
  void link(GuestThread thread, VmClass type);
}
