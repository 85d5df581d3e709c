package dev.belljar.vm.binding;

import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that implements a JDK method of the same name: a native one, or one whose
 * bytecode it replaces.
 *
 * <p>Its parameters are an optional {@link GuestThread}, the receiver if there is one, and the
 * arguments. Trailing ones that it does not need may be left out. Primitives keep their types. A
 * reference may be declared as:
 *
 * <ul>
 *   <li>a {@link Handle}, which follows the object when it moves;
 *   <li>a {@code @Ref int}, which is cheaper but does not;
 *   <li>a {@code String}, which is copied, or a {@code VmClass}, for a mirror. Null then throws the
 *       guest's {@code NullPointerException}, unless the parameter is {@code @Nullable}.
 * </ul>
 *
 * <p>A reference is returned as any of these, or as a {@code byte[]} or {@code String[]} to copy.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Native {
  /** The JDK's names, if they differ from this method's or if it serves several. */
  String[] name() default {};

  /** Needed only to tell apart overloads that the parameters do not. */
  String descriptor() default "";

  /**
   * A promise that the method never throws a guest exception, allocates, blocks or calls the guest.
   * It then gets no frame, and compiled code calls it directly. It and its class must be public, it
   * takes only primitives and {@code @Ref int}s, and its thread is declared as a {@code
   * ThreadContext}.
   */
  boolean leaf() default false;

  /**
   * A leaf's promise that it writes nothing and orders nothing, so that compiled code may keep what
   * it has loaded.
   */
  boolean pure() default false;
}
