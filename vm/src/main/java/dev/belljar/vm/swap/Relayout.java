package dev.belljar.vm.swap;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes room for the fields of a new superclass. Two classes that were laid out apart may use the
 * same offsets, and then the fields of one must move. Those of a superclass move if it has not been
 * initialised, since nothing knows their places yet. Otherwise the subclass's do.
 *
 * <p>The world must be stopped, and no class changed.
 */
final class Relayout {
  private final GuestThread thread;
  private final Map<VmField, Integer> moves = new HashMap<>();
  private final Map<VmClass, ClassLayout> layouts = new HashMap<>();

  /** The bytes of an object that hold fields. */
  private final Map<VmClass, BitSet> used = new HashMap<>();

  private final Set<VmClass> unused = new HashSet<>();
  private int endOfReparented;

  /**
   * @throws Refusal if a field that must move cannot
   */
  Relayout(GuestThread thread, Hierarchy hierarchy) {
    this.thread = thread;
    for (VmClass type : hierarchy.reparented) {
      endOfReparented = Math.max(endOfReparented, type.layout().fieldsEnd());
      for (VmClass each : Hierarchy.upcomingChain(type))
        if (!type.extendsClass(each) && isUnused(each)) unused.add(each);
    }
    List<VmClass> affected = new ArrayList<>(hierarchy.reparented);
    affected.addAll(Instances.subtypesOf(thread, unused));
    for (VmClass type : affected) {
      List<VmField> all = new ArrayList<>();
      for (VmClass each : Hierarchy.upcomingChain(type)) {
        if (!used.containsKey(each)) place(each);
        all.addAll(ownFields(each));
      }
      if (usedBy(type).length() > Layout.MAX_FIELD_OFFSET)
        throw new Refusal(type.name(), "its objects would be too large");
      layouts.put(type, type.layout().of(all, this::offsetOf));
    }
  }

  private boolean isUnused(VmClass type) {
    return thread.isolate().owns(type)
        && !type.isOfImage()
        && !Initialization.isDone(thread, type)
        && !Initialization.isUnderWay(thread, type)
        && ownFields(type).stream().noneMatch(VmField::isPinned);
  }

  /** Old code may still use a field that has been removed. */
  private static List<VmField> ownFields(VmClass type) {
    Set<VmField> fields = new LinkedHashSet<>(Arrays.asList(type.fieldsBySlot()));
    fields.addAll(Revisions.upcomingFields(type));
    return fields.stream().filter(field -> !field.isStatic()).toList();
  }

  private BitSet usedBy(@Nullable VmClass type) {
    return type == null ? new BitSet() : Objects.requireNonNull(used.get(type));
  }

  private int offsetOf(VmField field) {
    return moves.getOrDefault(field, field.offset());
  }

  private void place(VmClass type) {
    BitSet bytes = (BitSet) usedBy(type.upcoming().superclass()).clone();
    List<VmField> displaced = new ArrayList<>();
    for (VmField field : ownFields(type)) {
      int end = field.offset() + field.kind().size();
      if (unused.contains(type) || !bytes.get(field.offset(), end).isEmpty()) displaced.add(field);
      else bytes.set(field.offset(), end);
    }
    for (VmField field : displaced) {
      if (field.isPinned())
        throw Refusal.restart(
            type, "its field " + field.name() + " must move, but reflection has its place");
      int size = field.kind().size();
      int offset = Math.max(bytes.length(), unused.contains(type) ? endOfReparented : 0);
      offset = (offset + size - 1) & -size;
      moves.put(field, offset);
      bytes.set(offset, offset + size);
    }
    used.put(type, bytes);
  }

  Set<VmField> movedFields() {
    return moves.keySet();
  }

  /** Enlarges the objects, which changes nothing that the guest can see. */
  void makeRoom() {
    Map<VmClass, ClassLayout> padded = new HashMap<>();
    layouts.forEach((type, layout) -> padded.put(type, type.layout().paddedTo(layout)));
    Instances.enlarge(thread, padded);
  }

  /** Each field is cleared before the layouts change, so that no collector misreads one. */
  void apply(Map<VmClass, List<Handle>> objects) {
    List<FieldValue> values = new ArrayList<>();
    for (VmClass type : layouts.keySet()) {
      List<VmClass> chain = Hierarchy.upcomingChain(type);
      for (VmClass each = type; each != null; each = each.superclass()) {
        boolean stays = chain.contains(each);
        for (VmField field : ownFields(each)) {
          if (stays && !moves.containsKey(field)) continue;
          for (Handle object : objects.getOrDefault(type, List.of())) {
            if (stays) values.add(FieldValue.of(thread, object, field, field));
            object.put(field, 0);
          }
        }
      }
    }
    moves.forEach(VmField::placeAt);
    Instances.enlarge(thread, layouts);
    values.forEach(FieldValue::store);
  }
}
