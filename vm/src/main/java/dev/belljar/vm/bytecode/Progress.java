package dev.belljar.vm.bytecode;

/**
 * How far an interpreted instruction has got, which says how much of the operand stack is alive.
 */
public enum Progress {
  /** The instruction's operands are still on the stack. */
  STARTING,
  /** The instruction's arguments now belong to the callee. */
  CALLING,
  /** The instruction has thrown, and only the locals matter. */
  UNWINDING,
  /** Compiled code is running the activation, and nothing in this frame matters. */
  HANDED_OVER
}
