package dev.belljar.vm.linker;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import org.jspecify.annotations.Nullable;

/** What an invoke instruction has resolved to. */
public sealed interface CallTarget {
  /**
   * Always this method. A static one's class is initialised first.
   *
   * @param requiredInterface what the receiver must implement, which the verifier does not prove
   */
  record Direct(VmMethod method, @Nullable VmClass requiredInterface) implements CallTarget {}

  /** The method that the receiver's class selects. */
  record Virtual(VmMethod method, @Nullable VmClass requiredInterface) implements CallTarget {}

  /**
   * An {@code invokedynamic} or a signature-polymorphic call that the JDK's own code links, once in
   * each isolate. The caller's mirror then holds, at this offset, the {@code MemberName} of a
   * static invoker and, after it, the appendix to pass as one more argument.
   */
  record Linked(int mirrorOffset) implements CallTarget {}

  /** The primitives from which the JDK builds method handles. */
  enum Intrinsic implements CallTarget {
    /** Runs the receiver's lambda form on all the arguments. */
    INVOKE_BASIC,
    /**
     * {@code linkToStatic} and {@code linkToSpecial}: runs the last argument, a {@code MemberName},
     * on the others.
     */
    LINK_TO_EXACT,
    /**
     * {@code linkToVirtual} and {@code linkToInterface}: likewise, but selected by the first
     * argument.
     */
    LINK_TO_SELECTED
  }
}
