package dev.belljar.vm.runtime;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Shape;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.function.IntUnaryOperator;

/**
 * Makes guest objects. Any of these methods may collect, or throw the guest's {@code
 * OutOfMemoryError}.
 */
public final class Allocation {
  public static final String ARRAY_TOO_LONG = "Requested array size exceeds VM limit";

  private Allocation() {}

  /** A zeroed instance. The caller has initialised the class. */
  public static @Ref int instance(GuestThread thread, VmClass type) {
    int object = object(thread, type, type.instanceSize());
    return type.isFinalizable() ? registerFinalizer(thread, object) : object;
  }

  /** Whether making an instance takes nothing but memory. */
  public static boolean isPlain(VmClass type) {
    return !type.isAbstract()
        && !type.isInterface()
        && !type.isFinalizable()
        && type.shape() != Shape.MIRROR;
  }

  private static @Ref int registerFinalizer(GuestThread thread, @Ref int object) {
    if (!thread.isolate().options().finalization()) return object;
    Handle handle = thread.handle(object);
    Calls.jdkStatic(thread, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", handle);
    return handle.ref();
  }

  public static @Ref int array(GuestThread thread, Kind element, int length) {
    return array(thread, thread.engine().image().arrayOf(element), length);
  }

  public static @Ref int array(GuestThread thread, VmClass arrayClass, int length) {
    if (length < 0) throw negativeSize(thread, length);
    if (length > Layout.MAX_ARRAY_LENGTH) throw arrayTooLong(thread);
    int array =
        object(thread, arrayClass, Layout.arraySize(length, arrayClass.component().kind().shift()));
    thread.memory.putInt(Layout.address(array) + Layout.ARRAY_LENGTH, length);
    return array;
  }

  /** JVMS 6.5, multianewarray: every length is checked, even those behind a zero. */
  public static @Ref int multiArray(GuestThread thread, VmClass arrayClass, int[] lengths) {
    for (int length : lengths) if (length < 0) throw negativeSize(thread, length);
    return dimension(thread, arrayClass, lengths, 0);
  }

  private static @Ref int dimension(
      GuestThread thread, VmClass arrayClass, int[] lengths, int depth) {
    Prices.spendOnDimension(thread, 1, lengths[depth]);
    if (depth == lengths.length - 1) return array(thread, arrayClass, lengths[depth]);
    try (var _ = thread.scope()) {
      Handle array = thread.handle(array(thread, arrayClass, lengths[depth]));
      for (int i = 0; i < lengths[depth]; i++) {
        array.setElement(i, dimension(thread, arrayClass.component(), lengths, depth + 1));
        thread.poll();
      }
      return array.ref();
    }
  }

  public static @Ref int bytes(GuestThread thread, byte[] content) {
    int array = array(thread, thread.known().byteArray, content.length);
    thread.memory.write(Layout.address(array) + Layout.ARRAY_ELEMENTS, content, 0, content.length);
    return array;
  }

  /** An array whose elements are made, one by one, by a function that may itself allocate. */
  public static Handle arrayOf(
      GuestThread thread, VmClass component, int length, IntUnaryOperator element) {
    Handle array = thread.handle(array(thread, thread.classes.arrayOf(component), length));
    for (int i = 0; i < length; i++) {
      try (var _ = thread.scope()) {
        array.setElement(i, element.applyAsInt(i));
      }
    }
    return array;
  }

  /** Zeroed memory with a class id. Whatever else gives the object's size must be set at once. */
  public static @Ref int object(GuestThread thread, VmClass type, long size) {
    int object = thread.tryAllocate(type.id(), size);
    return object != 0 ? object : thread.isolate().collector().allocate(thread, type.id(), size);
  }

  private static GuestException arrayTooLong(GuestThread thread) {
    for (IsolateListener each : thread.isolate().listeners())
      each.exhausted(thread, ARRAY_TOO_LONG);
    return thread.raise(Exceptions.OUT_OF_MEMORY, ARRAY_TOO_LONG);
  }

  public static GuestException negativeSize(GuestThread thread, int length) {
    return thread.raise("java/lang/NegativeArraySizeException", Integer.toString(length));
  }
}
