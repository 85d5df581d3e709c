package dev.belljar.vm.explain;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Shape;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import java.util.function.IntConsumer;

/** The size of an object, its strong references, and their names. */
final class HeapObjects {
  private final GuestThread thread;
  private final Memory memory;
  private final int referent;
  private final int discovered;

  HeapObjects(GuestThread thread) {
    this.thread = thread;
    this.memory = thread.memory;
    VmClass reference = thread.jdkClass("java/lang/ref/Reference");
    referent = reference.field("referent").offset();
    discovered = reference.field("discovered").offset();
  }

  long sizeOf(@Ref int object) {
    VmClass type = thread.classOf(object);
    if (type.isArray()) return Layout.arraySize(lengthOf(object), type.elementShift());
    return (type.shape() == Shape.MIRROR
        ? Mirrors.classOf(thread, object).layout().mirrorSize()
        : type.instanceSize());
  }

  int lengthOf(@Ref int array) {
    int length = memory.arrayLength(array);
    if (length < 0 || length > thread.isolate().heap().max())
      throw new CorruptGuestError("an array is longer than the heap");
    return length;
  }

  boolean isMirror(@Ref int object) {
    return thread.classOf(object).shape() == Shape.MIRROR;
  }

  /** The class that a {@code Class} object stands for, and the class of any other object. */
  VmClass subjectOf(@Ref int object) {
    VmClass type = thread.classOf(object);
    return type.shape() == Shape.MIRROR ? Mirrors.classOf(thread, object) : type;
  }

  /** Null ones included. An object also keeps its class, and so that class's loader. */
  void forEachReference(@Ref int object, IntConsumer action) {
    VmClass type = thread.classOf(object);
    long address = Layout.address(object);
    boolean isReference = type.shape() != Shape.INSTANCE && type.shape() != Shape.MIRROR;
    for (int offset : type.layout().referenceOffsets())
      if (!isReference || (offset != referent && offset != discovered))
        action.accept(memory.getInt(address + offset));
    if (type.shape() == Shape.REFERENCE_ARRAY)
      forEachSlot(address + Layout.ARRAY_ELEMENTS, lengthOf(object), action);
    if (type.shape() == Shape.MIRROR)
      forEachSlot(
          address + Layout.MIRROR_STATICS,
          subjectOf(object).layout().mirrorReferenceCount(),
          action);
    action.accept(Mirrors.existing(thread, type.elementType()));
  }

  private void forEachSlot(long first, int count, IntConsumer action) {
    for (long i = 0; i < count; i++)
      action.accept(memory.getInt(first + i * Layout.REFERENCE_SIZE));
  }

  /** How one object refers to another: a field, an element, or as its class. */
  String linkBetween(@Ref int from, @Ref int to) {
    VmClass type = thread.classOf(from);
    boolean isMirror = type.shape() == Shape.MIRROR;
    if (isMirror)
      for (VmField field : subjectOf(from).fields())
        if (field.isStatic() && holds(from, field, to)) return "static " + field.name();
    for (VmClass each = type; each != null; each = each.superclass())
      for (VmField field : each.fields())
        if (!field.isStatic() && holds(from, field, to)) return "." + field.name();
    for (int i = 0; type.shape() == Shape.REFERENCE_ARRAY && i < lengthOf(from); i++)
      if (memory.getInt(Layout.element(from, i, Kind.REFERENCE.shift())) == to)
        return "[" + i + "]";
    return isMirror ? "a constant" : "its class";
  }

  private boolean holds(@Ref int object, VmField field, @Ref int value) {
    return field.kind() == Kind.REFERENCE
        && memory.getInt(Layout.address(object) + field.offset()) == value;
  }

  String describe(@Ref int object) {
    if (JdkFields.isInstance(thread, object, "java/lang/ClassLoader"))
      return "loader " + new LoaderView(thread).name(object);
    return (isMirror(object) ? "class " : "") + Words.nameOf(subjectOf(object));
  }
}
