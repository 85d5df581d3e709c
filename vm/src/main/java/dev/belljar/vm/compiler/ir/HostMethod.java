package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ThreadContext;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.Type;

/**
 * A public static host method that compiled code calls. If its first parameter is the thread, that
 * is passed implicitly; so are the frame's end and marker, which follow, when the caller is a
 * safepoint.
 */
public record HostMethod(String owner, String name, String descriptor, boolean takesThread) {
  public static HostMethod of(Method method) {
    boolean takesThread =
        method.getParameterCount() > 0 && method.getParameterTypes()[0] == ThreadContext.class;
    return new HostMethod(
        Type.getInternalName(method.getDeclaringClass()),
        method.getName(),
        Type.getMethodDescriptor(method),
        takesThread);
  }

  public static HostMethod of(Class<?> owner, String name) {
    for (Method method : owner.getDeclaredMethods())
      if (method.getName().equals(name) && Modifier.isPublic(method.getModifiers()))
        return of(method);
    throw new IllegalArgumentException(owner + " has no method " + name);
  }

  /** As a node has it: a {@code boolean} is an {@code int}, and so is a reference. */
  public Kind result() {
    return Kind.of(descriptor.charAt(descriptor.indexOf(')') + 1)).onStack();
  }
}
