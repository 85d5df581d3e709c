package dev.belljar.vm.compiler.intrinsics;

/**
 * An intrinsic for the common cases of a JDK method: a public static host method that compiled code
 * tries first. It takes the thread and then the JDK method's arguments, and follows the rules of a
 * leaf native.
 *
 * <p>It returns the result as a {@code long} or, having changed nothing, {@link
 * PartialIntrinsics#DECLINED}. The JDK's own code then runs. So it declines whatever would throw,
 * and whatever would take too long without a safepoint. Only if it accepts does it spend fuel: what
 * the native would, or else a price of its own, which the interpreter then pays too.
 *
 * @param jdkMethod the JDK method, as {@code class.name(descriptor)}
 */
public record PartialIntrinsic(String jdkMethod, Class<?> provider, String name, Effect effect) {
  /** What an intrinsic does to the guest's memory. */
  public enum Effect {
    READS,
    WRITES_ELEMENTS,
    /** It declines whenever the thread's allocation buffer is full, so that is no surprise. */
    ALLOCATES
  }

  static PartialIntrinsic reading(String jdkMethod, Class<?> provider, String name) {
    return new PartialIntrinsic(jdkMethod, provider, name, Effect.READS);
  }

  static PartialIntrinsic writing(String jdkMethod, Class<?> provider, String name) {
    return new PartialIntrinsic(jdkMethod, provider, name, Effect.WRITES_ELEMENTS);
  }

  static PartialIntrinsic allocating(String jdkMethod, Class<?> provider, String name) {
    return new PartialIntrinsic(jdkMethod, provider, name, Effect.ALLOCATES);
  }
}
