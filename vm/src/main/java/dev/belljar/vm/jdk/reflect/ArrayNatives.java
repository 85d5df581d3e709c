package dev.belljar.vm.jdk.reflect;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.guest.Boxes;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** {@code java.lang.reflect.Array}. */
@NativesOf("java/lang/reflect/Array")
final class ArrayNatives {
  private static final int MAX_DIMENSIONS = 255;

  private ArrayNatives() {}

  @Native
  static int getLength(GuestThread thread, @Ref int array) {
    componentOf(thread, array);
    return thread.memory.arrayLength(array);
  }

  @Native
  static @Ref int get(GuestThread thread, @Ref int array, int index) {
    Kind kind = componentOf(thread, array).kind();
    long value = thread.memory.get(kind, addressOf(thread, array, index, kind));
    return kind == Kind.REFERENCE ? (int) value : Boxes.box(thread, kind, value);
  }

  @Native
  static boolean getBoolean(GuestThread thread, @Ref int array, int index) {
    return read(thread, array, index, Kind.BOOLEAN) != 0;
  }

  @Native
  static byte getByte(GuestThread thread, @Ref int array, int index) {
    return (byte) read(thread, array, index, Kind.BYTE);
  }

  @Native
  static char getChar(GuestThread thread, @Ref int array, int index) {
    return (char) read(thread, array, index, Kind.CHAR);
  }

  @Native
  static short getShort(GuestThread thread, @Ref int array, int index) {
    return (short) read(thread, array, index, Kind.SHORT);
  }

  @Native
  static int getInt(GuestThread thread, @Ref int array, int index) {
    return (int) read(thread, array, index, Kind.INT);
  }

  @Native
  static long getLong(GuestThread thread, @Ref int array, int index) {
    return read(thread, array, index, Kind.LONG);
  }

  @Native
  static float getFloat(GuestThread thread, @Ref int array, int index) {
    return Float.intBitsToFloat((int) read(thread, array, index, Kind.FLOAT));
  }

  @Native
  static double getDouble(GuestThread thread, @Ref int array, int index) {
    return Double.longBitsToDouble(read(thread, array, index, Kind.DOUBLE));
  }

  @Native
  static void set(GuestThread thread, @Ref int array, int index, Handle value) {
    VmClass component = componentOf(thread, array);
    Kind kind = component.kind();
    long address = addressOf(thread, array, index, kind);
    if (kind == Kind.REFERENCE && !value.isNull() && !value.isInstanceOf(component))
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "array element type mismatch");
    thread.put(
        kind,
        address,
        kind == Kind.REFERENCE ? value.ref() : Primitives.unbox(thread, value, kind));
  }

  @Native
  static void setBoolean(GuestThread thread, @Ref int array, int index, boolean value) {
    write(thread, array, index, Kind.BOOLEAN, value ? 1 : 0);
  }

  @Native
  static void setByte(GuestThread thread, @Ref int array, int index, byte value) {
    write(thread, array, index, Kind.BYTE, value);
  }

  @Native
  static void setChar(GuestThread thread, @Ref int array, int index, char value) {
    write(thread, array, index, Kind.CHAR, value);
  }

  @Native
  static void setShort(GuestThread thread, @Ref int array, int index, short value) {
    write(thread, array, index, Kind.SHORT, value);
  }

  @Native
  static void setInt(GuestThread thread, @Ref int array, int index, int value) {
    write(thread, array, index, Kind.INT, value);
  }

  @Native
  static void setLong(GuestThread thread, @Ref int array, int index, long value) {
    write(thread, array, index, Kind.LONG, value);
  }

  @Native
  static void setFloat(GuestThread thread, @Ref int array, int index, float value) {
    write(thread, array, index, Kind.FLOAT, Float.floatToRawIntBits(value));
  }

  @Native
  static void setDouble(GuestThread thread, @Ref int array, int index, double value) {
    write(thread, array, index, Kind.DOUBLE, Double.doubleToRawLongBits(value));
  }

  @Native
  static @Ref int newArray(GuestThread thread, VmClass component, int length) {
    if (length < 0) throw Allocation.negativeSize(thread, length);
    Prices.spendOnElements(thread, length);
    return Allocation.array(thread, arrayClass(thread, component, 1), length);
  }

  @Native
  static @Ref int multiNewArray(GuestThread thread, VmClass component, Handle dimensions) {
    int count = dimensions.length();
    if (count <= 0 || count > MAX_DIMENSIONS) throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, null);
    int[] lengths = new int[count];
    for (int i = 0; i < count; i++) lengths[i] = (int) dimensions.element(i);
    for (int length : lengths) if (length < 0) throw Allocation.negativeSize(thread, length);
    return Allocation.multiArray(thread, arrayClass(thread, component, count), lengths);
  }

  private static VmClass arrayClass(GuestThread thread, VmClass component, int added) {
    int dimensions = added;
    for (VmClass type = component; type.isArray(); type = type.component()) dimensions++;
    if (component.kind() == Kind.VOID || dimensions > MAX_DIMENSIONS)
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, null);
    VmClass array = component;
    for (int i = 0; i < added; i++) array = ClassLoading.arrayOf(thread, array);
    return array;
  }

  private static long read(GuestThread thread, @Ref int array, int index, Kind wanted) {
    Kind kind = primitiveKindOf(thread, array);
    return Primitives.widen(
        thread, thread.memory.get(kind, addressOf(thread, array, index, kind)), kind, wanted);
  }

  private static void write(GuestThread thread, @Ref int array, int index, Kind given, long bits) {
    Kind kind = primitiveKindOf(thread, array);
    thread.put(
        kind, addressOf(thread, array, index, kind), Primitives.widen(thread, bits, given, kind));
  }

  private static Kind primitiveKindOf(GuestThread thread, @Ref int array) {
    Kind kind = componentOf(thread, array).kind();
    if (kind == Kind.REFERENCE)
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "Argument is not an array of primitive type");
    return kind;
  }

  private static VmClass componentOf(GuestThread thread, @Ref int array) {
    if (array == 0) throw thread.raise(Exceptions.NULL_POINTER, null);
    VmClass type = thread.classOf(array);
    if (!type.isArray())
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, "Argument is not an array");
    return type.component();
  }

  private static long addressOf(GuestThread thread, @Ref int array, int index, Kind kind) {
    if (index < 0 || index >= thread.memory.arrayLength(array))
      throw thread.raise("java/lang/ArrayIndexOutOfBoundsException", null);
    return Layout.element(array, index, kind.shift());
  }
}
