package dev.belljar.vm.swap;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import org.jspecify.annotations.Nullable;

/** A value that waits outside the heap to be stored in a field. */
record FieldValue(Handle object, VmField field, long bits, @Nullable Handle reference) {
  /** What one field holds now, for another of the same type. */
  static FieldValue of(GuestThread thread, Handle object, VmField from, VmField to) {
    long bits = object.get(from);
    return new FieldValue(
        object, to, bits, from.kind() == Kind.REFERENCE ? thread.handle((int) bits) : null);
  }

  void store() {
    object.put(field, reference == null ? bits : reference.ref());
  }
}
