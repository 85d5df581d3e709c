package dev.belljar.vm.compiler.ir;

/**
 * A place where compiled code gives up, and the interpreter finishes every activation under way in
 * it. No path comes back, so the code that follows a guess can rely on it.
 */
public record Exit(FrameState state, Reason reason) {
  /** Why the code does not go on by itself. */
  public enum Reason {
    /** What follows had not run, or had not met such an object, when the code was compiled. */
    GUESS,
    /** A call site has a new target, or a test among its handles a new outcome. */
    NEW_TARGET,
    /** The only operand is an exception thrown at this instruction, with a handler yet to find. */
    UNWINDING,
    /** A check that was moved in front of a loop has failed, although the loop might not have. */
    HOISTED_CHECK
  }
}
