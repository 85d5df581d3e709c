package dev.belljar.vm.swap;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.Shape;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what refers to objects that a swap would take away. The world must be stopped. */
final class Holders {
  /** Is shown a strong reference that is not null. */
  interface Visitor {
    /**
     * @param field null for an element of an array
     */
    void visit(@Ref int holder, @Nullable VmField field, @Ref int target);
  }

  private final GuestThread thread;
  private final Map<VmClass, List<VmField>> instanceFields = new HashMap<>();

  Holders(GuestThread thread) {
    this.thread = thread;
  }

  void visitHeap(Visitor visitor) {
    thread.isolate().heap().forEachObject(object -> visit(object, visitor));
  }

  /** Leaves out the fields that the swap removes. */
  void visit(@Ref int object, Visitor visitor) {
    VmClass type = thread.classOf(object);
    if (type.shape() == Shape.REFERENCE_ARRAY) {
      for (int i = 0; i < thread.memory.arrayLength(object); i++) {
        int target = thread.memory.getInt(Layout.element(object, i, Kind.REFERENCE.shift()));
        if (target != 0) visitor.visit(object, null, target);
      }
    }
    for (VmField field : instanceFields.computeIfAbsent(type, Holders::referenceFields))
      visit(object, field, visitor);
    if (type.shape() != Shape.MIRROR) return;
    VmClass mirrored = Mirrors.classOf(thread, object);
    for (VmField field : Revisions.upcomingFields(mirrored.subject()))
      if (field.isStatic() && field.source() == mirrored && field.kind() == Kind.REFERENCE)
        visit(object, field, visitor);
  }

  private void visit(@Ref int object, VmField field, Visitor visitor) {
    int target = thread.memory.getInt(Layout.address(object) + field.offset());
    if (target != 0) visitor.visit(object, field, target);
  }

  private static List<VmField> referenceFields(VmClass type) {
    List<VmField> fields = new ArrayList<>();
    for (VmClass each = type; each != null; each = each.superclass())
      if (!each.name().equals("java/lang/ref/Reference"))
        fields.addAll(Revisions.upcomingFields(each));
    fields.removeIf(field -> field.isStatic() || field.kind() != Kind.REFERENCE);
    return fields;
  }

  String describe(@Ref int holder, @Nullable VmField field) {
    return field != null ? field.toString() : "an array of " + thread.classOf(holder).component();
  }
}
