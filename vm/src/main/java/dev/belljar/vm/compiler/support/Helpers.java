package dev.belljar.vm.compiler.support;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;

/** Helpers that need no frame: they never collect, block or throw a guest exception. */
public final class Helpers {
  private Helpers() {}

  public static boolean isSubtype(ThreadContext thread, int classId, VmClass type) {
    return thread.classes.get(classId).isSubtypeOf(type);
  }

  public static boolean extendsClass(ThreadContext thread, int classId, VmClass type) {
    return thread.classes.get(classId).extendsClass(type);
  }

  public static boolean implementsInterface(ThreadContext thread, int classId, VmClass type) {
    return thread.classes.get(classId).implementsInterface(type);
  }

  public static boolean canStore(ThreadContext thread, @Ref int array, @Ref int value) {
    return thread.canStore(array, value);
  }

  public static boolean isOverridden(VmMethod method) {
    return method.overridden;
  }

  /** An element, read before the checks that its instruction makes. */
  public static @Ref int referenceOrNull(ThreadContext thread, @Ref int array, int index) {
    boolean exists = index >= 0 && index < thread.memory.arrayLength(array);
    return exists ? thread.memory.getInt(Layout.element(array, index, Kind.REFERENCE.shift())) : 0;
  }

  /** JVMS 6.5, bastore. */
  public static int narrowForArray(int value, int arrayClassId, int booleanArrayId) {
    return arrayClassId == booleanArrayId ? value & 1 : value;
  }

  public static @Ref int existingMirror(ThreadContext thread, int classId) {
    return UNSAFE.getInt(null, thread.base + Layout.mirrorSlot(classId & (Layout.MAX_CLASSES - 1)));
  }

  /** A use of the reference, so that it is a root until here. */
  public static void keepAlive(@Ref int object) {}

  public static void loadFence() {
    UNSAFE.loadFence();
  }

  public static void storeFence() {
    UNSAFE.storeFence();
  }

  public static void fullFence() {
    UNSAFE.fullFence();
  }

  public static @Ref int takeException(ThreadContext thread) {
    return ((GuestThread) thread).takeException();
  }

  public static GuestException raise(ThreadContext thread, @Ref int throwable) {
    return ((GuestThread) thread).raise(throwable);
  }
}
