package dev.belljar.vm.jdk.reflect;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.List;

/**
 * Reflective calls that the JDK does not make through method handles, such as those during its
 * boot.
 */
@NativesOf({
  "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor",
  "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor"
})
final class NativeAccessors {
  private NativeAccessors() {}

  @Native
  static @Ref int invoke0(GuestThread thread, Handle reflected, Handle receiver, Handle arguments) {
    VmMethod method = declaredMethodOf(thread, reflected);
    Initialization.ensure(thread, method.holder());
    if (!method.isStatic() && !receiver.type().isSubtypeOf(method.holder())) {
      throw thread.raise(
          Exceptions.ILLEGAL_ARGUMENT, "object is not an instance of declaring class");
    }
    long result = call(thread, method, receiver, reflected, arguments);
    Kind kind = method.signature().result();
    return kind == Kind.VOID
        ? 0
        : kind == Kind.REFERENCE ? (int) result : Boxes.box(thread, kind, result);
  }

  @Native
  static Handle newInstance0(GuestThread thread, Handle reflected, Handle arguments) {
    VmMethod constructor = declaredMethodOf(thread, reflected);
    VmClass type = constructor.holder();
    Initialization.ensure(thread, type);
    if (type.isAbstract() || type == thread.known().mirror)
      throw thread.raise("java/lang/InstantiationException", type.binaryName());
    Handle object = thread.handle(Allocation.instance(thread, type));
    call(thread, constructor, object, reflected, arguments);
    return object;
  }

  private static VmMethod declaredMethodOf(GuestThread thread, Handle reflected) {
    VmMethod method = ReflectedMembers.methodOf(thread, reflected);
    if (method.holder().revisions() != null && !List.of(method.holder().methods()).contains(method))
      throw thread.raise(
          "java/lang/NoSuchMethodError", "'" + method + "' was removed by a hot swap");
    return method;
  }

  private static long call(
      GuestThread thread, VmMethod method, Handle receiver, Handle reflected, Handle arguments) {
    List<Object> values = new ArrayList<>();
    if (!method.isStatic()) values.add(receiver);
    int expected = method.signature().count() - values.size();
    int given = arguments.isNull() ? 0 : arguments.length();
    if (given != expected)
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "wrong number of arguments");
    Handle types = reflected.getObject("parameterTypes");
    for (int i = 0; i < given; i++) {
      Kind kind = method.signature().argument(values.size());
      Handle argument = arguments.objectElement(i);
      if (kind != Kind.REFERENCE) values.add(Primitives.unbox(thread, argument, kind));
      else if (argument.isNull()
          || argument.isInstanceOf(Mirrors.classOf(thread, (int) types.element(i))))
        values.add(argument);
      else throw Primitives.mismatch(thread);
    }
    try {
      if (method.isSignaturePolymorphic()) throw notReflective(thread, method);
      return Calls.exact(
          thread,
          method.isStatic() ? method : Calls.select(thread, receiver.type(), method),
          values.toArray());
    } catch (GuestException e) {
      Handle cause = thread.handle(thread.takeException());
      throw thread.raise(
          Calls.construct(
              thread,
              "java/lang/reflect/InvocationTargetException",
              "(Ljava/lang/Throwable;)V",
              cause));
    }
  }

  private static GuestException notReflective(GuestThread thread, VmMethod method) {
    String what =
        method.holder().name().endsWith("/VarHandle")
            ? "VarHandle access mode methods"
            : "MethodHandle." + method.name();
    return thread.raise(
        "java/lang/UnsupportedOperationException", what + " cannot be invoked reflectively");
  }
}
