package dev.belljar.vm.guest;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import java.util.List;

/** The wrappers of primitive values, such as {@code Integer}. */
public final class Boxes {
  /** The box classes, in the order of {@link Kind}. */
  private static final List<String> CLASS_NAMES =
      List.of(
          "java/lang/Boolean",
          "java/lang/Byte",
          "java/lang/Character",
          "java/lang/Short",
          "java/lang/Integer",
          "java/lang/Float",
          "java/lang/Long",
          "java/lang/Double");

  private Boxes() {}

  public static boolean isBox(VmClass type) {
    return type.isOfImage() && CLASS_NAMES.contains(type.name());
  }

  public static String className(Kind primitive) {
    return CLASS_NAMES.get(primitive.ordinal());
  }

  /** A new wrapper, never a cached one, of a value in the form that calls pass it. */
  public static @Ref int box(GuestThread thread, Kind kind, long bits) {
    VmClass type = thread.jdkClass(className(kind));
    Initialization.ensure(thread, type);
    int box = Allocation.instance(thread, type);
    thread.put(kind, Layout.address(box) + type.field("value").offset(), bits);
    return box;
  }
}
