package dev.belljar.vm.interpreter;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the interpreter tells the compiler about one method. The interpreted frame is walkable
 * during each call, so the listener may collect.
 */
public interface HotCodeListener {
  /** Makes the listener for a method that is about to run for the first time. */
  interface Factory {
    /** Returns null for a method that is never to be compiled. */
    @Nullable HotCodeListener listenTo(InterpretedCode code);
  }

  /**
   * The method's heat has passed {@link InterpretedCode#heatThreshold}. The listener may replace
   * the method's code, and raises the threshold if it does not want to hear again at the next call.
   */
  void methodIsHot(GuestThread thread);

  /**
   * A loop has run another {@link InterpretedCode#loopPeriodMask} + 1 iterations.
   *
   * <p>Returns the code for on-stack replacement (OSR) at this loop header, or null. That code is
   * entered with the end of the interpreted frame. It either finishes the activation, or
   * deoptimises: then it rewrites that frame and its marker, and returns the new top of the operand
   * stack.
   */
  @Nullable Code loopIsHot(GuestThread thread, int pc);

  /** Asks for an optional variant to be compiled as soon as its profile is good. */
  void requestCompilation();

  /**
   * Throws away the method's compiled code if it depends on a class that a hot swap has changed.
   * Frames that still run that code deoptimise at their next swap guard.
   *
   * @param changed null to throw it away whatever it depends on
   */
  void invalidate(@Nullable Set<VmClass> changed);
}
