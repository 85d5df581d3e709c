package dev.belljar.vm.runtime;

import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.stack.Frames;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls from the VM into guest code.
 *
 * <p>A reference argument is a {@link Handle}, a {@code String} to copy, a {@code VmClass} for its
 * mirror, or null. A primitive is a {@code Boolean}, or a {@code Number} in the form that {@link
 * Code} passes it, as is the result.
 */
public final class Calls {
  private Calls() {}

  /** Calls a static method of a JDK class, which is initialised first. */
  public static long jdkStatic(
      GuestThread thread,
      String className,
      String name,
      String descriptor,
      @Nullable Object... arguments) {
    VmMethod method = thread.jdkClass(className).method(name, descriptor);
    Initialization.ensure(thread, method.holder());
    return exact(thread, method, arguments);
  }

  /** Makes an object of a JDK class. */
  public static Handle construct(
      GuestThread thread, String className, String descriptor, @Nullable Object... arguments) {
    VmClass type = thread.jdkClass(className);
    Initialization.ensure(thread, type);
    Handle object = thread.handle(Allocation.instance(thread, type));
    exact(thread, type.method("<init>", descriptor), withReceiver(object, arguments));
    return object;
  }

  static long virtual(
      GuestThread thread,
      Handle receiver,
      String name,
      String descriptor,
      @Nullable Object... arguments) {
    // Starts from the nearest JDK class, so that a guest's private or static namesake is not taken.
    VmClass type = receiver.type();
    while (!type.isOfImage()) type = Objects.requireNonNull(type.superclass());
    VmMethod resolved = Members.findMethod(type, name, descriptor);
    if (resolved == null) resolved = receiver.type().method(name, descriptor);
    return exact(
        thread, select(thread, receiver.type(), resolved), withReceiver(receiver, arguments));
  }

  /** {@link Dispatch#select}, with failures raised in the guest. */
  public static VmMethod select(GuestThread thread, VmClass receiver, VmMethod resolved) {
    try {
      return resolved.needsNoSelection() ? resolved : Dispatch.select(receiver, resolved);
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  /** Calls this very method; the receiver, if any, comes first. Its class must be initialised. */
  public static long exact(GuestThread thread, VmMethod method, @Nullable Object... arguments) {
    Signature signature = method.signature();
    if (arguments.length != signature.count())
      throw new IllegalArgumentException(arguments.length + " arguments for " + method);
    int handleMark = thread.handleMark();
    try {
      @Nullable Object[] values = arguments.clone();
      for (int i = 0; i < values.length; i++) {
        if (values[i] instanceof String text)
          values[i] = thread.handle(Strings.create(thread, text));
        else if (values[i] instanceof VmClass type)
          values[i] = thread.handle(Mirrors.of(thread, type));
      }
      long[] bits = thread.argumentsFor(values.length);
      for (int i = 0; i < values.length; i++) bits[i] = bits(values[i]);
      return withBits(thread, method);
    } finally {
      thread.releaseHandles(handleMark);
    }
  }

  /**
   * As {@link #exact}, for arguments that lie in {@link GuestThread#argumentsFor}. Nothing may have
   * collected since the references among them were read.
   */
  public static long withBits(GuestThread thread, VmMethod method) {
    long callerTop = thread.top;
    long fp = callerTop + Frames.ENTRY_SIZE;
    thread.checkStack(fp);
    int handleMark = thread.handleMark();
    int stackRoom = thread.stackRoom;
    try {
      Raw.putLong(fp - Frames.MARKER_SIZE, Frames.entryMarker());
      return method.code.callWith(thread, fp, thread.extraArguments);
    } finally {
      thread.top = callerTop;
      thread.stackRoom = stackRoom;
      thread.releaseHandles(handleMark);
    }
  }

  /** Charges the guest's stack for one level of a recursion within the VM, until it is closed. */
  public static Region nested(GuestThread thread) {
    long callerTop = thread.top;
    thread.checkStackInPlace(callerTop + Frames.ENTRY_SIZE);
    thread.top += Frames.ENTRY_SIZE;
    Raw.putLong(thread.top - Frames.MARKER_SIZE, Frames.entryMarker());
    return () -> thread.top = callerTop;
  }

  private static long bits(@Nullable Object value) {
    if (value instanceof Handle handle) return handle.ref();
    if (value instanceof Boolean flag) return flag ? 1 : 0;
    return value == null ? 0 : ((Number) value).longValue();
  }

  private static @Nullable Object[] withReceiver(Handle receiver, @Nullable Object[] arguments) {
    @Nullable Object[] all = new Object[arguments.length + 1];
    all[0] = receiver;
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    return all;
  }
}
