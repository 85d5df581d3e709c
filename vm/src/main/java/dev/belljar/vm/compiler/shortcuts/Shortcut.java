package dev.belljar.vm.compiler.shortcuts;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a public static method that compiled code tries before the JDK method of the same name. It
 * takes the thread and then that method's arguments, and follows the rules of a leaf native.
 *
 * <p>It returns the result as a {@code long} or, having changed nothing, {@link
 * Shortcuts#DECLINED}. The JDK's own code then runs. So a shortcut declines whatever would throw,
 * and whatever would take too long without a safepoint.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Shortcut {
  /** The JDK method: {@code class.name(descriptor)}. */
  String value();

  /** Whether it writes nothing. */
  boolean readsOnly() default false;
}
