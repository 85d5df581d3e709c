package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.classes.VmMethod;

/** How a call finds its code. */
public sealed interface Callee {
  record Known(VmMethod method) implements Callee {}

  /**
   * Through a host method that takes the frame, inputs of the call and a constant, and returns the
   * {@code Code}. It may throw, but does not otherwise collect.
   *
   * @param byFirst whether it takes the call's first input
   * @param byLast whether it takes the last, which then is no argument of the call
   */
  record Found(HostMethod finder, Object constant, boolean byFirst, boolean byLast)
      implements Callee {}
}
