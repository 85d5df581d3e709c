package dev.belljar.vm.guest;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import java.util.Objects;

/** Reaches the static state of JDK classes that may not have been initialised. */
public final class JdkStatics {
  private JdkStatics() {}

  public static boolean isInitialized(GuestThread thread, String className) {
    // Asking for the class itself would load it.
    VmClass type = thread.engine().image().findLoaded(className);
    return type != null && Initialization.isDone(thread, type);
  }

  /** Null if the class has not been initialised. */
  public static Handle object(GuestThread thread, String className, String field) {
    return thread.handle(
        isInitialized(thread, className) ? (int) Mirrors.getStatic(thread, className, field) : 0);
  }

  /** Sets a field to zero, false or null. */
  public static void clear(GuestThread thread, String className, String field) {
    if (isInitialized(thread, className)) Mirrors.putStatic(thread, className, field, 0);
  }

  /**
   * Runs a class's initialiser again, if it has run before. The compiler must know not to take its
   * finals for constant: see {@code ConstantFields}.
   */
  public static void reinitialize(GuestThread thread, String className) {
    if (isInitialized(thread, className))
      Calls.exact(thread, thread.jdkClass(className).method("<clinit>", "()V"));
  }

  /**
   * Initialises a class's superclass, and lets the class count as initialised with no statics set.
   */
  public static void skipInitializer(GuestThread thread, String className) {
    VmClass type = thread.jdkClass(className);
    Initialization.ensure(thread, Objects.requireNonNull(type.superclass()));
    thread.memory.putInt(Layout.initializedSlot(type.id()), Mirrors.of(thread, type));
  }

  /** Has a class initialised again on its next use. Only while no code has been compiled. */
  public static void uninitialize(GuestThread thread, String className) {
    thread.memory.putInt(Layout.initializedSlot(thread.jdkClass(className).id()), 0);
  }
}
