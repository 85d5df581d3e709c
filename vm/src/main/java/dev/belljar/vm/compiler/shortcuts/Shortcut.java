package dev.belljar.vm.compiler.shortcuts;

/**
 * A public static method that compiled code tries before a method of the JDK. It takes the thread
 * and then that method's arguments, and follows the rules of a leaf native.
 *
 * <p>It returns the result as a {@code long} or, having changed nothing, {@link
 * Shortcuts#DECLINED}. The JDK's own code then runs. So a shortcut declines whatever would throw,
 * and whatever would take too long without a safepoint.
 *
 * @param jdkMethod as {@code class.name(descriptor)}
 */
public record Shortcut(String jdkMethod, Class<?> provider, String name, boolean readsOnly) {
  static Shortcut reading(String jdkMethod, Class<?> provider, String name) {
    return new Shortcut(jdkMethod, provider, name, true);
  }

  static Shortcut writing(String jdkMethod, Class<?> provider, String name) {
    return new Shortcut(jdkMethod, provider, name, false);
  }
}
