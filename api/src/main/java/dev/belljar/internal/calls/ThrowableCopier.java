package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.lang.reflect.Modifier;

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
}
