package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Source;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of one exit that is being taken, as bits. */
final class ExitValues {
  private final GuestThread thread;
  private final Source[] sources;
  private final Kind[] kinds;
  private final long[] bits;

  ExitValues(GuestThread thread, long top, ExitTable.Entry entry) {
    this.thread = thread;
    this.sources = entry.sources();
    this.kinds = entry.kinds();
    this.bits = new long[sources.length];
    for (int i = 0; i < bits.length; i++) bits[i] = read(sources[i], top);
  }

  private long read(Source source, long top) {
    // Not a switch, for which the host would spin a class at the first exit.
    if (source instanceof Source.Passed passed) return thread.exitValues(0)[passed.index()];
    if (source instanceof Source.Constant constant) return constant.bits();
    if (source instanceof Source.Spilled spilled) return Raw.getInt(top + spilled.offset());
    if (source instanceof Source.Root root) return thread.memory.getInt(root.address());
    if (source instanceof Source.Field field)
      return thread.memory.getInt(Layout.address((int) read(field.object(), top)) + field.offset());
    return 0;
  }

  /** Null for a virtual object, until it has been allocated. */
  long get(int index) {
    return bits[index];
  }

  /** May collect, and returns whether it has changed any value. The caller releases the handles. */
  boolean allocateVirtuals() {
    boolean any = false;
    for (Source source : sources) any |= isVirtual(source);
    if (!any) return false;
    @Nullable Handle[] references = new Handle[bits.length];
    for (int i = 0; i < bits.length; i++)
      if (kinds[i] == Kind.REFERENCE) references[i] = thread.handle((int) bits[i]);
    Map<Source, Handle> objects = new IdentityHashMap<>();
    for (int i = 0; i < bits.length; i++)
      if (isVirtual(sources[i]))
        references[i] = objects.computeIfAbsent(sources[i], this::allocate);
    for (int i = 0; i < bits.length; i++)
      if (references[i] instanceof Handle handle) bits[i] = handle.ref();
    objects.forEach(this::fill);
    return true;
  }

  private static boolean isVirtual(Source source) {
    return source instanceof Source.Virtual || source instanceof Source.Box;
  }

  private Handle allocate(Source source) {
    if (source instanceof Source.Box box)
      return thread.handle(Boxing.box(thread, box.type(), bits[box.value()]));
    Source.Virtual virtual = (Source.Virtual) source;
    VmClass type = virtual.type();
    return thread.handle(
        type.isArray()
            ? Allocation.array(thread, type, virtual.length())
            : Allocation.instance(thread, type));
  }

  private void fill(Source source, Handle object) {
    if (!(source instanceof Source.Virtual virtual)) return;
    for (int i = 0; i < virtual.offsets().length; i++)
      thread.memory.put(
          virtual.kinds()[i],
          object.address() + virtual.offsets()[i],
          bits[virtual.firstValue() + i]);
  }
}
