package dev.belljar.vm.interpreter;

import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.Variants;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;
import org.jspecify.annotations.Nullable;

/**
 * What an isolate does when shared code has a link that does not hold for it. Either the method
 * starts afresh for everyone, or the isolate takes a variant of its own. An interpreted frame is
 * the same under all codes of a method, so it can change to the new code at any instruction.
 */
public final class Divergence {
  private Divergence() {}

  /**
   * The method starts afresh if no isolate has the class that it was linked to: most likely that
   * class has been edited, and the new version is the one that will come again.
   *
   * @param stale the guard of the link, or null if the instruction cannot be linked for all
   */
  static void resolve(GuestThread thread, InterpretedCode code, @Nullable Guard stale) {
    VmMethod method = code.method();
    if (stale == null
        || stale == Guard.ALWAYS
        || thread.engine().classCache().isHeld(stale.target())) {
      takeVariant(thread, code);
      return;
    }
    synchronized (method) {
      if (method.baseline != code) return;
      InterpretedCode fresh = code.freshFor(method, InterpretedCode.Role.RELINKED);
      code.isReplaced = true;
      code.hasSuccessor = true;
      method.baseline = fresh;
      method.setCode(fresh);
    }
  }

  /** From now on this isolate does not run the shared code of a method. */
  public static void takeVariant(GuestThread thread, InterpretedCode shared) {
    VmMethod variant = thread.variants.of(shared.method());
    synchronized (variant) {
      if (variant.baseline instanceof InterpretedCode own) own.role = InterpretedCode.Role.ORDINARY;
      else variant.baseline = shared.freshFor(variant, InterpretedCode.Role.ORDINARY);
      if (Variants.isFollowing(variant)) variant.setCode(variant.baseline);
      Variants.redirectTo(variant);
    }
    shared.hasSuccessor = true;
  }

  /** The code under which a frame of this isolate should go on. */
  static InterpretedCode successorOf(GuestThread thread, InterpretedCode code) {
    if (!code.hasSuccessor) return code;
    VmMethod variant = thread.variants.find(code.method());
    if (variant != null && variant.baseline instanceof InterpretedCode own && !own.isOptional())
      return own;
    return code.method().baseline instanceof InterpretedCode newest ? newest : code;
  }
}
