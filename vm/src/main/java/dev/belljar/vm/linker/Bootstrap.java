package dev.belljar.vm.linker;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.BootstrapMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.util.List;

/**
 * The guest objects with which the JDK's code links a dynamic constant or call site (JVMS 5.4.3.6).
 */
record Bootstrap(Handle method, Handle name, Handle type, Handle arguments) {
  static Bootstrap resolve(GuestThread thread, VmClass from, int index) {
    ConstantPool pool = from.pool();
    BootstrapMethod entry =
        from.file().attributes().bootstrapMethods().get(pool.bootstrapIndex(index));
    // Constants can nest without end.
    try (var _ = Calls.nested(thread)) {
      Handle method = thread.handle(Constants.boxed(thread, from, entry.methodHandleIndex()));
      Handle name = thread.handle(Strings.intern(thread, pool.memberName(index)));
      String descriptor = pool.memberDescriptor(index);
      Handle type =
          pool.tag(index) == ConstantPool.DYNAMIC
              ? thread.handle(
                  Mirrors.of(thread, Constants.accessibleType(thread, from, descriptor)))
              : Constants.methodType(thread, from, descriptor);
      return new Bootstrap(method, name, type, arguments(thread, from, entry.argumentIndices()));
    }
  }

  /** The JDK takes null for no arguments, and a lone one as it is unless it is null or an array. */
  private static Handle arguments(GuestThread thread, VmClass from, List<Integer> indices) {
    if (indices.isEmpty()) return thread.handle(0);
    Handle all =
        Allocation.arrayOf(
            thread,
            thread.known().object,
            indices.size(),
            i -> Constants.boxed(thread, from, indices.get(i)));
    Handle first = all.objectElement(0);
    return indices.size() == 1 && !first.isNull() && !first.type().isArray() ? first : all;
  }
}
