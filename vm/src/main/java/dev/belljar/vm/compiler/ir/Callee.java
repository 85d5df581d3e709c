package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.classes.VmMethod;

/** How a call finds its code. */
public sealed interface Callee {
  record Known(VmMethod method) implements Callee {}

  /**
   * The callee is looked up at run time, by a host method that returns its {@code Code}. That
   * method takes the frame, inputs of the call and a constant. It collects only if it throws.
   *
   * @param byFirst whether the lookup takes the call's first input
   * @param byLast whether the lookup takes the last input, which then is no argument of the call
   */
  record LookedUp(HostMethod lookup, Object constant, boolean byFirst, boolean byLast)
      implements Callee {}
}
