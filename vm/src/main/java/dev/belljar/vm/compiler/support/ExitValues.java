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
    return switch (source) {
      case Source.Passed passed -> thread.exitValues(0)[passed.index()];
      case Source.Constant constant -> constant.bits();
      case Source.Spilled spilled -> Raw.getInt(top + spilled.offset());
      case Source.Root root -> thread.memory.getInt(root.address());
      case Source.Field field ->
          thread.memory.getInt(Layout.address((int) read(field.object(), top)) + field.offset());
      case Source.Virtual _ -> 0;
    };
  }

  /** Null for a virtual object, until it has been allocated. */
  long get(int index) {
    return bits[index];
  }

  /** May collect, and returns whether it has changed any value. The caller releases the handles. */
  boolean allocateVirtuals() {
    boolean any = false;
    for (Source source : sources) any |= source instanceof Source.Virtual;
    if (!any) return false;
    @Nullable Handle[] references = new Handle[bits.length];
    for (int i = 0; i < bits.length; i++)
      if (kinds[i] == Kind.REFERENCE) references[i] = thread.handle((int) bits[i]);
    Map<Source.Virtual, Handle> objects = new IdentityHashMap<>();
    for (int i = 0; i < bits.length; i++)
      if (sources[i] instanceof Source.Virtual virtual)
        references[i] = objects.computeIfAbsent(virtual, this::allocate);
    for (int i = 0; i < bits.length; i++)
      if (references[i] instanceof Handle handle) bits[i] = handle.ref();
    objects.forEach(this::fill);
    return true;
  }

  private Handle allocate(Source.Virtual virtual) {
    VmClass type = virtual.type();
    return thread.handle(
        type.isArray()
            ? Allocation.array(thread, type, virtual.length())
            : Allocation.instance(thread, type));
  }

  private void fill(Source.Virtual virtual, Handle object) {
    for (int i = 0; i < virtual.offsets().length; i++)
      thread.memory.put(
          virtual.kinds()[i],
          object.address() + virtual.offsets()[i],
          bits[virtual.firstValue() + i]);
  }
}
