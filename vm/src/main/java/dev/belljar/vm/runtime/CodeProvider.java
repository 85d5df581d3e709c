package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmMethod;

/** Chooses how a method runs. The layers above the runtime supply this. */
public interface CodeProvider {
  /** The code for a method's first call. It runs no guest code and does not collect. */
  Code initialCode(VmMethod method);
}
