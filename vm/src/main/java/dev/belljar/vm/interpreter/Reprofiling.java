package dev.belljar.vm.interpreter;

import dev.belljar.vm.classes.Variants;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;
import org.jspecify.annotations.Nullable;

/**
 * Gives an isolate profiles of its own for shared methods, whose profiles mix the receivers of all
 * programs. Such a variant is optional: it is interpreted only until its profile is good, and then
 * follows the shared code again, so that the isolate never waits for the compiler.
 */
public final class Reprofiling {
  /** The iterations that are profiled of one loop. */
  private static final int LONG_LOOP = 4096;

  private Reprofiling() {}

  /** Has the next calls of a variant interpreted, unless it has code of its own. */
  public static @Nullable InterpretedCode start(VmMethod variant) {
    synchronized (variant) {
      if (variant.baseline == null && variant.original().baseline instanceof InterpretedCode shared)
        variant.baseline = shared.freshFor(variant, InterpretedCode.Role.OPTIONAL);
      if (!(variant.baseline instanceof InterpretedCode own)) return null;
      if (Variants.isFollowing(variant)) variant.setCode(own);
      return own;
    }
  }

  public static void stop(InterpretedCode optional) {
    VmMethod variant = optional.method();
    synchronized (variant) {
      if (optional.isOptional() && variant.code == optional) Variants.follow(variant);
    }
  }

  /** The method that a call goes to. The callees of an optional variant are profiled with it. */
  static VmMethod calleeOf(GuestThread thread, InterpretedCode caller, VmMethod callee) {
    boolean isHot = callee.baseline instanceof InterpretedCode shared && shared.profile.wasCompiled;
    if (!caller.isOptional() || !isHot || thread.isolate().owns(callee)) return callee;
    VmMethod variant = thread.variants.of(callee);
    if (variant.baseline == null) start(variant);
    return variant;
  }

  /**
   * The code under which a frame goes on from a loop header. A long loop returns to shared code.
   */
  static InterpretedCode atLoop(InterpretedCode code, int header) {
    return code.isOptional()
            && code.profile.loopCounts[header] > LONG_LOOP
            && code.method().original().baseline instanceof InterpretedCode shared
        ? shared
        : code;
  }
}
