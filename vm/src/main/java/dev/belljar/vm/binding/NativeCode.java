package dev.belljar.vm.binding;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.stack.Frames;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The code of a method that a {@link Native} implements. A generated subclass passes the arguments
 * on, with the conversions here.
 */
public abstract class NativeCode extends Code {
  private Supplier<Method> target;
  private boolean leaf;
  private boolean pure;
  private long marker;

  /** Never runs: generated subclasses are allocated bare and then bound. */
  protected NativeCode(VmMethod method, Supplier<Method> target) {
    super(method);
    this.target = target;
  }

  public final void bind(boolean leaf, boolean pure, Supplier<Method> target) {
    this.target = target;
    this.leaf = leaf;
    this.pure = pure;
    this.marker = Frames.nativeMarker(method);
    Raw.UNSAFE.storeStoreFence();
  }

  public final Method target() {
    return target.get();
  }

  /** See {@link Native#leaf}. */
  public final boolean isLeaf() {
    return leaf;
  }

  /** See {@link Native#pure}. */
  public final boolean isPure() {
    return pure;
  }

  /** Pushes the native's frame, and returns the mark to which its handles are released. */
  protected final int pushFrame(GuestThread thread, long fp) {
    thread.top = fp + Frames.NATIVE_SIZE;
    Raw.putLong(fp + Frames.NATIVE_SIZE - Frames.MARKER_SIZE, marker);
    return thread.handleMark();
  }

  protected static Handle toHandle(@Ref int object, GuestThread thread) {
    return thread.handle(object);
  }

  protected static String toString(@Ref int string, GuestThread thread) {
    return Strings.read(thread, nonNull(string, thread));
  }

  protected static @Nullable String toNullableString(@Ref int string, GuestThread thread) {
    return Strings.readNullable(thread, string);
  }

  protected static VmClass toVmClass(@Ref int mirror, GuestThread thread) {
    VmClass type = Mirrors.classOf(thread, nonNull(mirror, thread));
    // The argument may be all that keeps the class loaded.
    if (!type.isOfImage()) thread.handle(mirror);
    return type;
  }

  protected static @Nullable VmClass toNullableVmClass(@Ref int mirror, GuestThread thread) {
    return mirror == 0 ? null : toVmClass(mirror, thread);
  }

  protected static @Ref int toGuest(@Nullable Handle object, GuestThread thread) {
    return object == null ? 0 : object.ref();
  }

  protected static @Ref int toGuest(@Nullable String text, GuestThread thread) {
    return text == null ? 0 : Strings.create(thread, text);
  }

  protected static @Ref int toGuest(@Nullable VmClass type, GuestThread thread) {
    return type == null ? 0 : Mirrors.of(thread, type);
  }

  protected static @Ref int toGuest(byte @Nullable [] bytes, GuestThread thread) {
    return bytes == null ? 0 : Allocation.bytes(thread, bytes);
  }

  protected static @Ref int toGuest(@Nullable String @Nullable [] texts, GuestThread thread) {
    return texts == null
        ? 0
        : Allocation.arrayOf(
                thread, thread.known().string, texts.length, i -> toGuest(texts[i], thread))
            .ref();
  }

  private static @Ref int nonNull(@Ref int object, GuestThread thread) {
    if (object == 0) throw thread.raise(Exceptions.NULL_POINTER, null);
    return object;
  }
}
