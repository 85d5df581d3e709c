package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries exceptions, each as the nearest class that both sides are sure to have. */
record ThrowableCopier() implements Copier {
  @Override
  public Class<?> type() {
    return Throwable.class;
  }

  @Override
  public int toGuest(Transfer transfer, Object value) {
    return copy(transfer.thread, (Throwable) value);
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    return transfer.bridge.exceptionFor(transfer.thread, value);
  }

  /**
   * The guest learns the message and the nearest class of the JDK's, but no stack trace or cause.
   */
  static @Ref int copy(GuestThread thread, Throwable thrown) {
    for (Class<?> type = thrown.getClass(); ; type = type.getSuperclass()) {
      if (!isCommon(type)) continue;
      VmClass same = thread.jdkClass(type.getName().replace('.', '/'));
      VmMethod constructor = same.declaredMethod("<init>", "(Ljava/lang/String;)V");
      if (constructor != null && constructor.isPublic() && !same.isAbstract())
        return Exceptions.create(thread, same.name(), thrown.getMessage()).ref();
    }
  }

  private static boolean isCommon(Class<?> type) {
    return type.getModule() == Object.class.getModule() && Modifier.isPublic(type.getModifiers());
  }

  /** The name of the nearest class of the JDK's. */
  static String jdkClassOf(Handle throwable) {
    VmClass type = throwable.type();
    while (!type.isOfImage()) type = Objects.requireNonNull(type.superclass());
    return type.binaryName();
  }

  /**
   * What a method throws for a guest's exception: a checked one of the JDK's as itself, if the
   * method declares it, and otherwise the general one, which is the other's cause.
   */
  static Throwable asDeclared(
      Method method, String jdkClass, @Nullable String message, RuntimeException general) {
    try {
      Class<?> type = Class.forName(jdkClass, false, ClassLoader.getPlatformClassLoader());
      while (Exception.class.isAssignableFrom(type)
          && type != Exception.class
          && !RuntimeException.class.isAssignableFrom(type)
          && declares(method, type)) {
        for (var constructor : type.getConstructors())
          if (Arrays.equals(constructor.getParameterTypes(), new Class<?>[] {String.class}))
            return withCause((Throwable) constructor.newInstance(message), general);
        type = type.getSuperclass();
      }
    } catch (ReflectiveOperationException absentOrInaccessible) {
      // The general exception says as much.
    }
    return general;
  }

  private static boolean declares(Method method, Class<?> type) {
    return Arrays.stream(method.getExceptionTypes()).anyMatch(each -> each.isAssignableFrom(type));
  }

  private static Throwable withCause(Throwable made, RuntimeException cause) {
    try {
      return made.initCause(cause);
    } catch (IllegalStateException itsConstructorHasSetOne) {
      made.addSuppressed(cause);
      return made;
    }
  }
}
