package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.jdk.reflect.ReflectedMembers;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.ThreadStatus;
import dev.belljar.vm.runtime.Waiting;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** What {@code Unsafe} knows of layouts, classes and threads. */
@NativesOf(UnsafeNatives.UNSAFE)
public final class UnsafeNatives {
  static final String UNSAFE = "jdk/internal/misc/Unsafe";

  private UnsafeNatives() {}

  @Native
  static long objectFieldOffset0(GuestThread thread, @Ref int unsafe, Handle field) {
    return fieldOf(thread, field, false).pinnedOffset();
  }

  @Native
  static long objectFieldOffset1(GuestThread thread, @Ref int unsafe, VmClass type, String name) {
    for (VmField field : type.fields())
      if (field.info() != null && field.name().equals(name)) return field.pinnedOffset();
    throw thread.raise(Exceptions.INTERNAL_ERROR, null);
  }

  @Native
  static long staticFieldOffset0(GuestThread thread, @Ref int unsafe, Handle field) {
    return fieldOf(thread, field, true).offset();
  }

  @Native
  static VmClass staticFieldBase0(GuestThread thread, @Ref int unsafe, Handle field) {
    return fieldOf(thread, field, true).source();
  }

  private static VmField fieldOf(GuestThread thread, Handle reflected, boolean isStatic) {
    VmField field = ReflectedMembers.fieldOf(thread, reflected);
    if (field.isStatic() != isStatic) throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, null);
    return field;
  }

  @Native
  static int arrayBaseOffset0(GuestThread thread, @Ref int unsafe, VmClass type) {
    checkArray(thread, type);
    return Layout.ARRAY_ELEMENTS;
  }

  @Native
  static int arrayIndexScale0(GuestThread thread, @Ref int unsafe, VmClass type) {
    checkArray(thread, type);
    return type.component().kind().size();
  }

  /** HotSpot means to throw {@code InvalidClassException} but names the wrong package. */
  private static void checkArray(GuestThread thread, VmClass type) {
    if (!type.isArray())
      throw thread.raise(Exceptions.NO_CLASS_DEF_FOUND, "java/lang/InvalidClassException");
  }

  @Native
  static boolean shouldBeInitialized0(GuestThread thread, @Ref int unsafe, VmClass type) {
    return type.hasFile() && !Initialization.isDone(thread, type);
  }

  @Native
  static void ensureClassInitialized0(GuestThread thread, @Ref int unsafe, VmClass type) {
    if (type.hasFile()) Initialization.ensure(thread, type);
  }

  @Native
  static @Ref int allocateInstance(GuestThread thread, @Ref int unsafe, VmClass type) {
    // Array and primitive classes count as abstract.
    if (type.isAbstract())
      throw thread.raise(
          "java/lang/InstantiationException", type.isPrimitive() ? null : type.binaryName());
    if (type == thread.known().mirror)
      throw thread.raise("java/lang/IllegalAccessException", type.binaryName());
    Initialization.ensure(thread, type);
    return Allocation.instance(thread, type);
  }

  @Native
  static void throwException(GuestThread thread, @Ref int unsafe, Handle throwable) {
    throw thread.raise(throwable.nonNull());
  }

  @Native
  static void park(GuestThread thread, @Ref int unsafe, boolean absolute, long time) {
    if (thread.permit.getAndSet(false)) return;
    if (time == 0 && !absolute) {
      Waiting.until(thread, thread.permit::get, Waiting.FOREVER, ThreadStatus.PARKED);
    } else if (time > 0) {
      long nanos =
          absolute ? TimeUnit.MILLISECONDS.toNanos(time - thread.currentTimeMillis()) : time;
      Waiting.until(thread, thread.permit::get, nanos, ThreadStatus.TIMED_PARKED);
    }
    thread.permit.set(false);
  }

  @Native(leaf = true)
  public static void unpark(ThreadContext thread, @Ref int unsafe, @Ref int target) {
    ThreadLife.unpark((GuestThread) thread, target);
  }

  /** The host tells only the average over the last minute. */
  @Native
  static int getLoadAverage0(GuestThread thread, @Ref int unsafe, Handle averages, int wanted) {
    if (!thread.isolate().host().access().grants().all()) return -1;
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    if (load < 0) return -1;
    if (wanted == 0) return 0;
    averages.setElement(0, Double.doubleToRawLongBits(load));
    return 1;
  }
}
