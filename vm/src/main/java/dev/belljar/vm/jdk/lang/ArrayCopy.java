package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.guest.BulkMemory;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** {@code System.arraycopy}. A short copy between arrays of one class makes no handle. */
@NativesOf("java/lang/System")
final class ArrayCopy {
  private static final String ARRAY_STORE = "java/lang/ArrayStoreException";
  private static final int ELEMENTS_BETWEEN_POLLS = 1 << 14;

  private ArrayCopy() {}

  @Native
  static void arraycopy(
      GuestThread thread, @Ref int source, int from, @Ref int target, int to, int count) {
    if (source == 0 || target == 0) throw thread.raise(Exceptions.NULL_POINTER, null);
    VmClass sourceType = thread.classOf(source);
    VmClass targetType = thread.classOf(target);
    if (sourceType != targetType || !sourceType.isArray())
      checkTypes(thread, sourceType, targetType);
    Kind kind = sourceType.component().kind();
    int sourceLength = thread.memory.arrayLength(source);
    int targetLength = thread.memory.arrayLength(target);
    if ((from | to | count) < 0 || count > sourceLength - from || count > targetLength - to) {
      throw thread.raise(
          "java/lang/ArrayIndexOutOfBoundsException",
          "arraycopy: " + boundsProblem(kind, sourceLength, from, targetLength, to, count));
    }
    Prices.spendOnElements(thread, count);
    if (sourceType.isSubtypeOf(targetType)) {
      int shift = kind.shift();
      BulkMemory.copy(
          thread,
          source,
          Layout.element(0, from, shift),
          target,
          Layout.element(0, to, shift),
          (long) count << shift,
          kind == Kind.REFERENCE);
    } else {
      copyCheckingElements(thread, thread.handle(source), from, thread.handle(target), to, count);
    }
  }

  /** The arrays differ in class, so they cannot overlap. Elements before a misfit stay copied. */
  private static void copyCheckingElements(
      GuestThread thread, Handle source, int from, Handle target, int to, int count) {
    VmClass bound = target.type().component();
    int shift = Kind.REFERENCE.shift();
    for (int i = 0; i < count; i++) {
      int element = thread.memory.getInt(Layout.element(source.ref(), from + i, shift));
      if (element != 0 && !thread.classOf(element).isSubtypeOf(bound))
        throw misfit(thread, source.type().component(), bound);
      thread.putReference(Layout.element(target.ref(), to + i, shift), element);
      if (i % ELEMENTS_BETWEEN_POLLS == 0) thread.poll();
    }
  }

  private static GuestException misfit(GuestThread thread, VmClass declared, VmClass bound) {
    return thread.raise(
        ARRAY_STORE,
        bound.isSubtypeOf(declared)
            ? "arraycopy: element type mismatch: can not cast one of the elements of "
                + declared
                + "[] to the type of the destination array, "
                + bound
            : "arraycopy: type mismatch: can not copy " + declared + "[] into " + bound + "[]");
  }

  private static void checkTypes(GuestThread thread, VmClass source, VmClass target) {
    if (!source.isArray())
      throw thread.raise(ARRAY_STORE, "arraycopy: source type " + source + " is not an array");
    if (!target.isArray())
      throw thread.raise(ARRAY_STORE, "arraycopy: destination type " + target + " is not an array");
    Kind from = source.component().kind();
    Kind to = target.component().kind();
    if (from != to)
      throw thread.raise(
          ARRAY_STORE,
          "arraycopy: type mismatch: can not copy "
              + nameOf(from)
              + "[] into "
              + nameOf(to)
              + "[]");
  }

  private static String boundsProblem(
      Kind kind, int sourceLength, int from, int targetLength, int to, int count) {
    String source = " out of bounds for " + nameOf(kind) + "[" + sourceLength + "]";
    String target = " out of bounds for " + nameOf(kind) + "[" + targetLength + "]";
    if (from < 0) return "source index " + from + source;
    if (to < 0) return "destination index " + to + target;
    if (count < 0) return "length " + count + " is negative";
    if (count > sourceLength - from) return "last source index " + ((long) from + count) + source;
    return "last destination index " + ((long) to + count) + target;
  }

  private static String nameOf(Kind kind) {
    return kind == Kind.REFERENCE ? "object array" : kind.keyword();
  }
}
