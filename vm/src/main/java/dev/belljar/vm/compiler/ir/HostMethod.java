package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ThreadContext;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * A public static host method that compiled code calls. If its first parameter is the thread, the
 * emitter passes that. At a safepoint it also passes the next two: the frame's end and its marker.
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

  /**
   * The kind of the result as a node has it, where a {@code boolean} and a reference are {@code
   * int}s.
   */
  public Kind result() {
    return Kind.of(descriptor.charAt(descriptor.indexOf(')') + 1)).onStack();
  }

  /**
   * Written out, because a cold host takes 10 ms to link the first that it derives for a record.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostMethod that
        && name.equals(that.name)
        && owner.equals(that.owner)
        && descriptor.equals(that.descriptor);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
