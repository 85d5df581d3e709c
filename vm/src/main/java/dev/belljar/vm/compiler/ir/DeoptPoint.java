package dev.belljar.vm.compiler.ir;

/**
 * A place where compiled code deoptimises: the interpreter finishes every activation under way in
 * the compiled frame. No path comes back, so the code that follows a speculation can rely on it.
 *
 * @param fuelOwed what metered code has spent on its way here, and not yet counted
 * @param roomOwed likewise, of the thread's stack room
 */
public record DeoptPoint(FrameState state, Reason reason, int fuelOwed, int roomOwed) {
  public DeoptPoint(FrameState state, Reason reason) {
    this(state, reason, 0, 0);
  }

  public DeoptPoint owing(int fuel, int room) {
    return new DeoptPoint(state, reason, fuel, room);
  }

  /** Why compiled code deoptimises. */
  public enum Reason {
    /**
     * The code that follows had never run, or had never met such an object, when it was compiled.
     */
    SPECULATION,
    /** A mutable call site has a new target, or a {@code guardWithTest} handle a new outcome. */
    NEW_TARGET,
    /**
     * The isolate has yet to resolve a reference of shared code, or resolves it to something else.
     */
    LINK_GUARD,

    /** A slice of fuel is spent, or the counted stack is full. The code is none the worse. */
    CHECKPOINT,

    /** A debugger needs the interpreter here. The code is none the worse. */
    DEBUGGER,

    /** A partial intrinsic has met a case that it leaves to the JDK's own code. */
    INTRINSIC_DECLINED,

    /**
     * An exception, which is the only operand, has reached a handler whose class is not linked yet.
     */
    UNWINDING,
    /**
     * A check that was hoisted out of a loop has failed, although the loop itself might not have.
     */
    HOISTED_CHECK;

    /** Whether a method that keeps deoptimising for this reason had better not speculate at all. */
    public boolean condemnsSpeculation() {
      return this == SPECULATION || this == UNWINDING;
    }
  }
}
