package dev.belljar.vm.guest;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;

/**
 * Reads the JDK's objects without running guest code, allocating or throwing. Null, or an object of
 * another class than expected, reads as null, so reads can be chained.
 */
public final class JdkFields {
  private JdkFields() {}

  public static boolean isInstance(GuestThread thread, @Ref int object, String className) {
    return object != 0 && thread.classOf(object).isSubtypeOf(thread.jdkClass(className));
  }

  /** The field is looked up in the named class, since a subclass may have one of the same name. */
  public static @Ref int reference(
      GuestThread thread, @Ref int object, String className, String field) {
    if (!isInstance(thread, object, className)) return 0;
    return thread.memory.getInt(
        Layout.address(object) + thread.jdkClass(className).field(field).offset());
  }
}
