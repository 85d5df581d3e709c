package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Rearranges the tables that an enum's ordinals index, when constants come or go: its list of
 * values, switch maps, {@code EnumMap}s and {@code EnumSet}s. The world must be stopped.
 */
final class EnumTables {
  private final GuestThread thread;
  private final VmClass type;

  /** For each {@linkplain Enums interim ordinal}, the final one. Removed constants come last. */
  private final int[] order;

  /** The constants that remain, by their final ordinals. */
  private final Handle all;

  private EnumTables(GuestThread thread, VmClass type) {
    this.thread = thread;
    this.type = type;
    List<String> remaining = Enums.finalOrder(type);
    all = thread.handle(Allocation.array(thread, thread.classes.arrayOf(type), remaining.size()));
    List<String> interim = Enums.interimOrder(type);
    order = new int[interim.size()];
    for (int i = 0, spare = remaining.size(); i < order.length; i++)
      order[i] = remaining.contains(interim.get(i)) ? remaining.indexOf(interim.get(i)) : spare++;
  }

  /** Call it before the proposal is accepted. */
  static void update(GuestThread thread, Revisions.Proposal proposal) {
    VmClass type = proposal.revision().subject();
    if (!Enums.changesConstants(type.current().file(), proposal.revision().file())) return;
    try (var _ = thread.scope()) {
      EnumTables tables = new EnumTables(thread, type);
      tables.renumber(proposal);
      tables.updateSwitchMaps();
      tables.updateMaps();
      tables.updateSets();
    }
  }

  private void renumber(Revisions.Proposal proposal) {
    List<String> interim = Enums.interimOrder(type);
    Set<VmField> fields = new HashSet<>(proposal.fields());
    Collections.addAll(fields, type.fields());
    for (VmField field : fields) {
      Handle constant = Enums.valueOf(thread, field);
      if (!interim.contains(field.name()) || constant.isNull()) continue;
      int ordinal = order[interim.indexOf(field.name())];
      constant.put(thread.jdkClass("java/lang/Enum").field("ordinal"), ordinal);
      if (ordinal < all.length()) all.setElement(ordinal, constant);
    }
    for (VmField field : fields) {
      if (field.isStatic()
          && Enums.listsConstants(field.name())
          && field.descriptor().equals("[" + type.descriptor())) {
        Handle copy = thread.handle(Allocation.array(thread, all.type(), all.length()));
        for (int i = 0; i < all.length(); i++) copy.setElement(i, all.element(i));
        mirrorOf(field).put(field, copy.ref());
      }
    }
  }

  private void updateSwitchMaps() {
    String suffix = "$" + type.name().replace('/', '$');
    Set<VmField> fields = new HashSet<>();
    for (VmClass holder : thread.classes.known()) Collections.addAll(fields, holder.fieldsBySlot());
    for (VmField field : fields) {
      if (!Enums.isSwitchMap(field.name())
          || !field.name().endsWith(suffix)
          || !field.descriptor().equals("[I")) continue;
      Handle old = Enums.valueOf(thread, field);
      if (old.isNull()) continue;
      int fresh = rearranged(old, order.length).ref();
      mirrorOf(field).put(field, fresh);
      // A switch loads its map before it computes its operand, which may take until after the swap.
      int stale = old.ref();
      thread.isolate().collector().updateStrong(each -> each == stale ? fresh : each);
    }
  }

  private void updateMaps() {
    VmClass map = thread.jdkClass("java/util/EnumMap");
    for (Handle each : Instances.referringTo(thread, type, map.field("keyType"))) {
      each.put(map.field("keyUniverse"), all.ref());
      Handle old = thread.handle((int) each.get(map.field("vals")));
      if (old.isNull()) continue;
      long dropped =
          IntStream.range(0, Math.min(old.length(), order.length))
              .filter(i -> order[i] >= all.length() && old.element(i) != 0)
              .count();
      each.put(map.field("size"), each.get(map.field("size")) - dropped);
      each.put(map.field("vals"), rearranged(old, all.length()).ref());
    }
  }

  private void updateSets() {
    VmClass set = thread.jdkClass("java/util/EnumSet");
    for (Handle each : Instances.referringTo(thread, type, set.field("elementType"))) {
      each.put(set.field("universe"), all.ref());
      if (each.type() == thread.jdkClass("java/util/RegularEnumSet")) {
        each.put("elements", rearranged(each.getLong("elements"))[0]);
        continue;
      }
      Handle words = each.getObject("elements");
      if (words.isNull()) continue;
      long[] bits =
          rearranged(IntStream.range(0, words.length()).mapToLong(words::element).toArray());
      for (int i = 0; i < bits.length; i++) words.setElement(i, bits[i]);
      each.put("size", BitSet.valueOf(bits).cardinality());
    }
  }

  private long[] rearranged(long... words) {
    BitSet moved = new BitSet();
    BitSet.valueOf(words).stream()
        .filter(i -> i < order.length && order[i] < all.length())
        .forEach(i -> moved.set(order[i]));
    return Arrays.copyOf(moved.toLongArray(), words.length);
  }

  private Handle rearranged(Handle array, int length) {
    Handle copy = thread.handle(Allocation.array(thread, array.type(), length));
    for (int i = 0; i < Math.min(order.length, array.length()); i++)
      if (order[i] < length) copy.setElement(order[i], array.element(i));
    return copy;
  }

  private Handle mirrorOf(VmField field) {
    return thread.handle(Mirrors.existing(thread, field.source()));
  }
}
