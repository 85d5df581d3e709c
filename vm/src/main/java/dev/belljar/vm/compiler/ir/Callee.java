package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.classes.VmMethod;

/** How a call finds its code. */
public sealed interface Callee {
  record Known(VmMethod method) implements Callee {}

  /**
   * The callee is looked up at run time, by a host method that returns its {@code Code}. That
   * method takes the frame, the node's last input and a constant. The last input is no argument of
   * the call. The lookup collects only if it throws.
   *
   * @param byFirst whether the lookup also takes the first input, before the last
   */
  record LookedUp(HostMethod lookup, Object constant, boolean byFirst) implements Callee {}
}
