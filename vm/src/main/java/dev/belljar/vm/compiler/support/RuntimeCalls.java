package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.Dispatch;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.clues.CastErrors;
import dev.belljar.vm.linker.CallTarget;
import dev.belljar.vm.linker.Callees;
import dev.belljar.vm.linker.Constants;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.stack.Frames;
import java.util.function.Function;

/**
 * The calls from compiled code into the runtime. Each takes the end of the compiled frame and the
 * marker to put there, so that a path which is never taken costs few bytes. Those that return an
 * exception leave it to the caller to throw, which shows the host that the path ends.
 */
public final class RuntimeCalls {
  private RuntimeCalls() {}

  /** Runs VM code on top of a compiled frame, and releases its handles afterwards. */
  private static <T> T inVm(
      ThreadContext context, long top, long marker, Function<GuestThread, T> action) {
    GuestThread thread = (GuestThread) context;
    Raw.putLong(top - Frames.MARKER_SIZE, marker);
    try (var _ = thread.enterVm(top)) {
      return action.apply(thread);
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  public static GuestException nullPointer(ThreadContext context, long top, long marker) {
    return inVm(context, top, marker, thread -> thread.raise(Exceptions.NULL_POINTER, null));
  }

  /** Null reads as an empty array, so the one check serves for both faults. */
  public static GuestException badElement(
      ThreadContext context, long top, long marker, int index, @Ref int array) {
    if (array == 0) return nullPointer(context, top, marker);
    int length = context.memory.arrayLength(array);
    return inVm(context, top, marker, thread -> Exceptions.indexOutOfBounds(thread, index, length));
  }

  public static GuestException divisionByZero(ThreadContext context, long top, long marker) {
    return inVm(context, top, marker, Exceptions::divisionByZero);
  }

  public static GuestException classCast(
      ThreadContext context, long top, long marker, int classId, VmClass wanted) {
    return inVm(
        context,
        top,
        marker,
        thread -> CastErrors.raise(thread, thread.classes.get(classId), wanted));
  }

  public static GuestException arrayStore(
      ThreadContext context, long top, long marker, int classId) {
    return inVm(
        context, top, marker, thread -> Exceptions.arrayStore(thread, thread.classes.get(classId)));
  }

  public static GuestException notImplemented(
      ThreadContext context, long top, long marker, int classId, VmClass wanted) {
    return inVm(
        context,
        top,
        marker,
        thread -> thread.raise(Dispatch.notImplemented(thread.classes.get(classId), wanted)));
  }

  public static GuestException notOwner(ThreadContext context, long top, long marker) {
    return inVm(context, top, marker, Monitors::notOwner);
  }

  public static void poll(ThreadContext context, long top, long marker) {
    GuestThread thread = (GuestThread) context;
    Raw.putLong(top - Frames.MARKER_SIZE, marker);
    thread.top = top;
    thread.poll();
  }

  public static boolean outgrowsHostStack(ThreadContext context, long top) {
    return ((GuestThread) context).outgrowsHostStack(top);
  }

  /** Repeats a call that has done nothing yet, on another host thread. */
  public static long callOnLargerHostStack(
      ThreadContext context,
      long fp,
      VmMethod method,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f) {
    long[] values = context.extraArguments;
    System.arraycopy(new long[] {a, b, c, d, e, f}, 0, values, 0, Code.MAX_DIRECT_ARGUMENTS);
    return ((GuestThread) context)
        .onLargerHostStack(() -> method.code.callWith(context, fp, values));
  }

  public static void enter(ThreadContext context, long top, long marker) {
    poll(context, top, marker);
    GuestThread thread = (GuestThread) context;
    try (var _ = thread.scope()) {
      thread.checkStack(top);
    }
  }

  public static @Ref int instance(ThreadContext context, long top, long marker, VmClass type) {
    return inVm(
        context,
        top,
        marker,
        thread -> withCardsMarked(thread, Allocation.instance(thread, type), type.instanceSize()));
  }

  public static @Ref int array(
      ThreadContext context, long top, long marker, int length, VmClass type) {
    return inVm(context, top, marker, thread -> Allocation.array(thread, type, length));
  }

  /**
   * Compiled code takes a new instance to be young and marks no card for it, but this one may be
   * old.
   */
  private static @Ref int withCardsMarked(GuestThread thread, @Ref int object, int size) {
    Barrier.afterStores(thread, thread.pointer(object), size);
    return object;
  }

  public static @Ref int box(
      ThreadContext context, long top, long marker, long value, VmClass type) {
    return inVm(context, top, marker, thread -> Boxing.box(thread, type, value));
  }

  public static @Ref int matrix(
      ThreadContext context, long top, long marker, int rows, int columns, VmClass type) {
    return inVm(
        context,
        top,
        marker,
        thread -> Allocation.multiArray(thread, type, new int[] {rows, columns}));
  }

  /** The lengths come in a guest {@code int[]}. */
  public static @Ref int multiArray(
      ThreadContext context, long top, long marker, @Ref int lengths, int count, VmClass type) {
    int[] values = new int[count];
    for (int i = 0; i < count; i++)
      values[i] = context.memory.getInt(Layout.element(lengths, i, Kind.INT.shift()));
    return inVm(context, top, marker, thread -> Allocation.multiArray(thread, type, values));
  }

  public static @Ref int initialize(ThreadContext context, long top, long marker, VmClass type) {
    return inVm(context, top, marker, thread -> Initialization.ensure(thread, type));
  }

  public static @Ref int mirror(ThreadContext context, long top, long marker, int classId) {
    return inVm(context, top, marker, thread -> Mirrors.of(thread, thread.classes.get(classId)));
  }

  public static @Ref int objectConstant(
      ThreadContext context, long top, long marker, VmClass holder, int index) {
    return (int) constant(context, top, marker, holder, index);
  }

  public static long constant(
      ThreadContext context, long top, long marker, VmClass holder, int index) {
    return inVm(context, top, marker, thread -> Constants.load(thread, holder, index));
  }

  /** Returns the site's invoker. */
  public static @Ref int linkSite(
      ThreadContext context,
      long top,
      long marker,
      VmMethod caller,
      int pc,
      CallTarget.Linked target) {
    return inVm(
        context,
        top,
        marker,
        thread -> thread.memory.getInt(Callees.linkedSite(thread, caller, pc, target)));
  }

  public static int monitorEnter(ThreadContext context, long top, long marker, @Ref int object) {
    return inVm(
        context,
        top,
        marker,
        thread -> {
          Monitors.enter(thread, object);
          return 1;
        });
  }
}
