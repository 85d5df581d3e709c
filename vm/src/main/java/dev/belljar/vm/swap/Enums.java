package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Switch;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Enum constants that a swap adds. A live constant keeps its ordinal, which indexes tables all over
 * the heap, so new ones are numbered after the old wherever the source puts them. That is the order
 * of their fields' slots.
 */
final class Enums {
  private static final Set<String> LISTS_OF_CONSTANTS =
      Set.of("$VALUES", "ENUM$VALUES", "$ENTRIES");

  /**
   * Followed by the enum's name. javac's table from ordinals to the cases of a class's switches.
   */
  private static final String SWITCH_MAP = "$SwitchMap$";

  /** The Eclipse compiler's, which is made again when it is null. */
  private static final String SWITCH_TABLE = "$SWITCH_TABLE$";

  private Enums() {}

  static List<String> constantsOf(ClassFile file) {
    return file.fields().stream()
        .filter(field -> (field.accessFlags() & ACC_ENUM) != 0)
        .map(FieldInfo::name)
        .toList();
  }

  static boolean isSwitchMap(String fieldName) {
    return fieldName.startsWith(SWITCH_MAP) || fieldName.startsWith(SWITCH_TABLE);
  }

  /**
   * Returns the statics that the new file must compute again, after making sure that the old ones
   * exist.
   */
  static Predicate<FieldInfo> prepare(GuestThread thread, VmClass type, ClassFile after) {
    List<String> older = constantsOf(type.current().file());
    List<String> newer = constantsOf(after);
    for (String name : older)
      if (!newer.contains(name))
        throw new Refusal(type.name(), "its constant " + name + " would be removed");
    // An EnumSet has a class and an array that depend on this.
    if (older.size() > 0 && (older.size() - 1) / Long.SIZE != (newer.size() - 1) / Long.SIZE)
      throw new Refusal(type.name(), "its number of constants would pass a multiple of 64");
    boolean hasSwitchMaps =
        Arrays.stream(type.fields()).anyMatch(field -> field.name().startsWith(SWITCH_MAP));
    if ((hasSwitchMaps || !older.equals(newer)) && !Initialization.isUnderWay(thread, type))
      Initialization.ensure(thread, type);
    return field ->
        Modifier.isStatic(field.accessFlags())
            && (isSwitchMap(field.name())
                || (newer.size() > older.size() && LISTS_OF_CONSTANTS.contains(field.name())));
  }

  /**
   * Cases are numbered anew with each compilation, so the outgoing code must hold on to its own
   * maps.
   */
  static void pinSwitchMaps(GuestThread thread, VmClass outgoing) {
    ConstantPool pool = outgoing.pool();
    for (int index = 1; index < pool.size(); index++) {
      if (pool.tag(index) != ConstantPool.FIELD_REF || !isSwitchMap(pool.memberName(index)))
        continue;
      VmClass owner =
          ClassLoading.findLoaded(thread, outgoing, pool.className(pool.memberClassIndex(index)));
      if (owner != null
          && owner.declaredField(pool.memberName(index), pool.memberDescriptor(index)) != null)
        Resolver.field(thread, outgoing, index);
    }
  }

  /** For each constant in the order of the source, the ordinal that it has here. */
  private static int[] liveOrdinals(VmClass type) {
    List<String> bySlot = new ArrayList<>();
    for (VmField field : type.fieldsBySlot())
      if ((field.accessFlags() & ACC_ENUM) != 0) bySlot.add(field.name());
    List<String> inSource = constantsOf(type.upcoming().file());
    for (String name : inSource) if (!bySlot.contains(name)) bySlot.add(name);
    return inSource.stream().mapToInt(bySlot::indexOf).toArray();
  }

  /** Edits the ordinals that an initialiser passes to the constructors. */
  static MethodBody withLiveOrdinals(MethodBody body, Revisions.Proposal proposal) {
    List<String> names = constantsOf(proposal.revision().file());
    if (names.isEmpty()) return body;
    int[] live = liveOrdinals(proposal.revision().subject());
    return body.edited(
        pc -> {
          int ordinal = Instruction.operand(body.instruction(pc));
          boolean followsName =
              pc > 1
                  && body.opcode(pc) == SIPUSH
                  && ordinal >= 0
                  && ordinal < live.length
                  && body.opcode(pc - 2) == DUP
                  && body.opcode(pc - 1) == LDC
                  && body.pool().tag(body.poolIndex(pc - 1)) == ConstantPool.STRING
                  && body.pool().string(body.poolIndex(pc - 1)).equals(names.get(ordinal));
          return followsName ? Instruction.of(SIPUSH, live[ordinal]) : body.instruction(pc);
        },
        cases -> cases);
  }

  /**
   * By the pool index of each {@code ordinal()} whose results differ from what the compiler saw.
   */
  static Map<Integer, int[]> reorderedIn(
      ConstantPool pool, Function<String, @Nullable VmClass> loaded) {
    Map<Integer, int[]> found = new HashMap<>();
    for (int index = 1; index < pool.size(); index++) {
      if (pool.tag(index) != ConstantPool.METHOD_REF || !pool.memberName(index).equals("ordinal"))
        continue;
      VmClass type = loaded.apply(pool.className(pool.memberClassIndex(index)));
      int[] live = type == null || type.revisions() == null ? new int[0] : liveOrdinals(type);
      if (IntStream.range(0, live.length).anyMatch(i -> live[i] != i)) found.put(index, live);
    }
    return found;
  }

  /**
   * Within the enum's own source file, javac uses no map and switches on the ordinals that it
   * expects.
   */
  static void editSwitches(GuestThread thread, VmClass revision) {
    Map<Integer, int[]> reordered =
        reorderedIn(revision.pool(), name -> ClassLoading.findLoaded(thread, revision, name));
    for (VmMethod method : revision.methods()) {
      if (reordered.isEmpty() || method.info().code() == null) continue;
      MethodBody body = method.body();
      Map<Switch, Switch> edited = new IdentityHashMap<>();
      for (int pc = 1; pc < body.length(); pc++) {
        int[] live =
            Instruction.isSwitch(body.opcode(pc)) && body.opcode(pc - 1) == INVOKEVIRTUAL
                ? reordered.get(body.poolIndex(pc - 1))
                : null;
        if (live != null) edited.put(body.switchAt(pc), renumbered(body.switchAt(pc), live));
      }
      method.setBody(
          body.edited(
              pc ->
                  body.opcode(pc) == TABLESWITCH && edited.containsKey(body.switchAt(pc))
                      ? body.instruction(pc) - TABLESWITCH + LOOKUPSWITCH
                      : body.instruction(pc),
              cases -> edited.getOrDefault(cases, cases)));
    }
  }

  private static Switch renumbered(Switch cases, int[] live) {
    Map<Integer, Integer> targets = new java.util.TreeMap<>();
    for (int i = 0; i < cases.keys().length; i++) {
      int key = cases.keys()[i];
      targets.put(key >= 0 && key < live.length ? live[key] : key, cases.targets()[i]);
    }
    return new Switch(
        targets.keySet().stream().mapToInt(key -> key).toArray(),
        targets.values().stream().mapToInt(pc -> pc).toArray(),
        cases.defaultTarget());
  }

  /** Makes every table that ordinals index long enough. The world must be stopped. */
  static void extendTables(GuestThread thread, Revisions.Proposal proposal) {
    VmClass type = proposal.revision().subject();
    int[] live = liveOrdinals(type);
    if (live.length == constantsOf(type.current().file()).size()) return;
    Handle all = thread.handle(Allocation.array(thread, thread.classes.arrayOf(type), live.length));
    int position = 0;
    for (int i = 0; i < proposal.fields().size(); i++) {
      if ((proposal.revision().file().fields().get(i).accessFlags() & ACC_ENUM) != 0)
        all.setElement(live[position++], valueOf(thread, proposal.fields().get(i)));
    }
    for (VmField field : proposal.addedFields()) {
      if (field.isStatic()
          && LISTS_OF_CONSTANTS.contains(field.name())
          && field.descriptor().equals("[" + type.descriptor()))
        mirrorOf(thread, field).put(field, copyOf(thread, all, live.length).ref());
    }
    extendSwitchMaps(thread, type, live.length);
    VmClass map = thread.jdkClass("java/util/EnumMap");
    for (Handle each : Instances.referringTo(thread, type, map.field("keyType"))) {
      each.put(map.field("keyUniverse"), all.ref());
      Handle values = thread.handle((int) each.get(map.field("vals")));
      if (!values.isNull()) each.put(map.field("vals"), copyOf(thread, values, live.length).ref());
    }
    VmClass set = thread.jdkClass("java/util/EnumSet");
    for (Handle each : Instances.referringTo(thread, type, set.field("elementType")))
      each.put(set.field("universe"), all.ref());
  }

  private static void extendSwitchMaps(GuestThread thread, VmClass type, int length) {
    String suffix = type.name().replace('/', '$');
    for (VmClass holder : thread.classes.known()) {
      for (VmField field : holder.fieldsBySlot()) {
        if (!isSwitchMap(field.name())
            || !field.name().endsWith("$" + suffix)
            || !field.isStatic()
            || !field.descriptor().equals("[I")) continue;
        Handle shorter = valueOf(thread, field);
        if (shorter.isNull() || shorter.length() >= length) continue;
        int longer = copyOf(thread, shorter, length).ref();
        mirrorOf(thread, field).put(field, longer);
        // A switch loads its map before it computes its operand, which may take until after the
        // swap.
        int stale = shorter.ref();
        thread
            .isolate()
            .collector()
            .updateStrong(reference -> reference == stale ? longer : reference);
      }
    }
  }

  private static Handle mirrorOf(GuestThread thread, VmField field) {
    return thread.handle(Mirrors.existing(thread, field.source()));
  }

  private static Handle valueOf(GuestThread thread, VmField field) {
    Handle mirror = mirrorOf(thread, field);
    return mirror.isNull() || field.kind() != Kind.REFERENCE || !field.isStatic()
        ? thread.handle(0)
        : thread.handle((int) mirror.get(field));
  }

  private static Handle copyOf(GuestThread thread, Handle array, int length) {
    Handle copy = thread.handle(Allocation.array(thread, array.type(), length));
    for (int i = 0; i < Math.min(length, array.length()); i++) copy.setElement(i, array.element(i));
    return copy;
  }
}
