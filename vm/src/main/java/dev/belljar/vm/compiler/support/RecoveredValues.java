package dev.belljar.vm.compiler.support;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.DeoptValue;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Monitors;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of one deoptimisation, as bits. */
final class RecoveredValues {
  private final GuestThread thread;
  private final DeoptValue[] sources;
  private final Kind[] kinds;
  private final long[] bits;

  RecoveredValues(GuestThread thread, long top, DeoptTable.Entry entry) {
    this.thread = thread;
    this.sources = entry.sources();
    this.kinds = entry.kinds();
    this.bits = new long[sources.length];
    for (int i = 0; i < bits.length; i++) bits[i] = read(sources[i], top);
  }

  private long read(DeoptValue source, long top) {
    // This is no pattern switch, for which the host would spin a class at the first
    // deoptimisation.
    if (source instanceof DeoptValue.Passed passed) return thread.deoptValues(0)[passed.index()];
    if (source instanceof DeoptValue.Constant constant) return constant.bits();
    if (source instanceof DeoptValue.Spilled spilled) return Raw.getInt(top + spilled.offset());
    if (source instanceof DeoptValue.Root root) return thread.memory.getInt(root.address());
    if (source instanceof DeoptValue.Field field)
      return thread.memory.getInt(Layout.address((int) read(field.object(), top)) + field.offset());
    if (source instanceof DeoptValue.Recorded recorded) return Raw.getLong(top + recorded.offset());
    return 0;
  }

  /** Whether the value is an object that compiled code never allocated. */
  boolean isVirtual(int index) {
    return isVirtual(sources[index]);
  }

  /** The bits of a value. A virtual object is null until it has been allocated. */
  long get(int index) {
    return bits[index];
  }

  /**
   * Returns whether there were virtual objects. This may collect, and the caller releases the
   * handles.
   */
  boolean allocateVirtuals() {
    boolean any = false;
    for (DeoptValue source : sources) any |= isVirtual(source);
    if (!any) return false;
    @Nullable Handle[] references = new Handle[bits.length];
    for (int i = 0; i < bits.length; i++)
      if (kinds[i] == Kind.REFERENCE) references[i] = thread.handle((int) bits[i]);
    Map<DeoptValue, Handle> objects = new IdentityHashMap<>();
    for (int i = 0; i < bits.length; i++)
      if (isVirtual(sources[i]))
        references[i] = objects.computeIfAbsent(sources[i], this::allocate);
    for (int i = 0; i < bits.length; i++)
      if (references[i] instanceof Handle handle) bits[i] = handle.ref();
    objects.forEach(this::fill);
    return true;
  }

  /** Takes the elided locks of the virtual objects, or else of the others. None is contended. */
  void relock(boolean ofVirtuals) {
    for (DeoptValue source : sources)
      if (source instanceof DeoptValue.Lock lock && isVirtual(lock.object()) == ofVirtuals)
        Monitors.enter(thread, (int) bits[lock.object()]);
  }

  private static boolean isVirtual(DeoptValue source) {
    return source instanceof DeoptValue.Virtual || source instanceof DeoptValue.Box;
  }

  private Handle allocate(DeoptValue source) {
    if (source instanceof DeoptValue.Box box)
      return thread.handle(Boxing.box(thread, box.type(), bits[box.value()]));
    DeoptValue.Virtual virtual = (DeoptValue.Virtual) source;
    VmClass type = virtual.type();
    return thread.handle(
        type.isArray()
            ? Allocation.array(thread, type, virtual.length())
            : Allocation.instance(thread, type));
  }

  private void fill(DeoptValue source, Handle object) {
    if (!(source instanceof DeoptValue.Virtual virtual)) return;
    for (int i = 0; i < virtual.offsets().length; i++)
      thread.put(
          virtual.kinds()[i],
          object.address() + virtual.offsets()[i],
          bits[virtual.firstValue() + i]);
  }
}
