package dev.belljar.vm.interpreter;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the interpreter tells about hot code. Each call finds the frame in order, and so may
 * collect.
 */
public interface Optimizer {
  /** Sets a new method's thresholds. */
  void watch(InterpretedCode code);

  /**
   * May replace the method's code. It must raise the threshold if it does not want to hear again.
   */
  void methodIsHot(GuestThread thread, InterpretedCode code);

  /**
   * Returns code that takes over the running activation at a loop header, or null. It is entered
   * with the end of the interpreted frame. It either finishes the activation, or hands it back by
   * rewriting that frame and its marker, and returning the new top of its operand stack.
   */
  @Nullable Code loopIsHot(GuestThread thread, InterpretedCode code, int pc);

  /**
   * Throws away the method's compiled code, if that holds code of a changed class. Frames that run
   * it leave for the interpreter at their next guard.
   *
   * @param changed null if nothing that the code took for granted may still hold
   */
  void discard(InterpretedCode code, @Nullable Set<VmClass> changed);
}
