package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Switch;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ordinals of an enum that a swap changes. They index tables all over the heap, so live
 * constants keep their order, and new ones are numbered after the old wherever the source puts
 * them. While new statics are initialised, the constants that will go still count: those are the
 * <em>interim</em> ordinals. {@link EnumTables} then closes the gaps.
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

  /** Not the class of a constant that has a body. */
  static boolean isEnum(VmClass type) {
    return type.superclass() instanceof VmClass parent && parent.name().equals("java/lang/Enum");
  }

  static boolean changesConstants(ClassFile before, ClassFile after) {
    return !Set.copyOf(constantsOf(before)).equals(Set.copyOf(constantsOf(after)));
  }

  static boolean losesConstants(VmClass type) {
    return !constantsOf(type.upcoming().file()).containsAll(constantsOf(type.current().file()));
  }

  static boolean listsConstants(String fieldName) {
    return LISTS_OF_CONSTANTS.contains(fieldName);
  }

  /** Whether a statement of an initialiser assigns a constant, or a list of them. */
  static boolean makesConstants(Statements.Statement statement, ClassFile file) {
    return statement.writes().stream()
        .anyMatch(name -> listsConstants(name) || constantsOf(file).contains(name));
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
    // An EnumSet has a class and an array that depend on this.
    if (older.size() > 0 && (older.size() - 1) / Long.SIZE != (newer.size() - 1) / Long.SIZE)
      throw Refusal.restart(type, "its number of constants would pass a multiple of 64");
    boolean hasSwitchMaps =
        Arrays.stream(type.fields()).anyMatch(field -> field.name().startsWith(SWITCH_MAP));
    if ((hasSwitchMaps || !older.equals(newer)) && !Initialization.isUnderWay(thread, type))
      Initialization.ensure(thread, type);
    return field ->
        Modifier.isStatic(field.accessFlags())
            && (isSwitchMap(field.name())
                || (changesConstants(type.current().file(), after)
                    && listsConstants(field.name())));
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

  /** In the order of their ordinals, which is that of their slots. */
  static List<VmField> constantFields(VmClass type) {
    return Arrays.stream(type.fields())
        .filter(field -> (field.accessFlags() & ACC_ENUM) != 0)
        .sorted(Comparator.comparingInt(VmField::slot))
        .toList();
  }

  static List<String> interimOrder(VmClass type) {
    return Stream.concat(
            constantFields(type).stream().map(VmField::name),
            constantsOf(type.upcoming().file()).stream())
        .distinct()
        .toList();
  }

  static List<String> finalOrder(VmClass type) {
    return interimOrder(type).stream()
        .filter(constantsOf(type.upcoming().file())::contains)
        .toList();
  }

  static boolean isReordered(VmClass type) {
    return !finalOrder(type).equals(constantsOf(type.upcoming().file()));
  }

  /**
   * Edits the ordinals that an initialiser passes to the constructors, and the lengths that it
   * gives to switch maps.
   */
  static MethodBody withInterimOrdinals(GuestThread thread, MethodBody body, VmClass revision) {
    List<String> names = constantsOf(revision.file());
    List<String> interim = interimOrder(revision.subject());
    ConstantPool pool = body.pool();
    Map<Integer, Integer> edits = new HashMap<>();
    for (int pc = 2; pc < body.length(); pc++) {
      int ordinal = Instruction.operand(body.instruction(pc));
      if (body.opcode(pc) == SIPUSH
          && ordinal >= 0
          && ordinal < names.size()
          && body.opcode(pc - 2) == DUP
          && body.opcode(pc - 1) == LDC
          && pool.tag(body.poolIndex(pc - 1)) == ConstantPool.STRING
          && pool.string(body.poolIndex(pc - 1)).equals(names.get(ordinal)))
        edits.put(pc, Instruction.of(SIPUSH, interim.indexOf(names.get(ordinal))));
      // javac makes a switch map as new int[Color.values().length].
      if (pc > 2
          && body.opcode(pc) == PUTSTATIC
          && isSwitchMap(pool.memberName(body.poolIndex(pc)))
          && body.opcode(pc - 2) == ARRAYLENGTH
          && body.opcode(pc - 3) == INVOKESTATIC
          && ClassLoading.findLoaded(thread, revision, ownerAt(body, pc - 3))
              instanceof VmClass type
          && losesConstants(type)) {
        edits.put(pc - 3, NOP);
        edits.put(pc - 2, Instruction.of(SIPUSH, interimOrder(type).size()));
      }
    }
    return body.edited(pc -> edits.getOrDefault(pc, body.instruction(pc)), cases -> cases);
  }

  private static String ownerAt(MethodBody body, int pc) {
    return body.pool().className(body.pool().memberClassIndex(body.poolIndex(pc)));
  }

  /** Whether a method has the enum's ordinals as the cases of a switch. */
  static boolean switchesOnOrdinals(VmMethod method, VmClass type) {
    if (method.info().code() == null) return false;
    MethodBody body = method.body();
    return IntStream.range(1, body.length())
        .anyMatch(
            pc ->
                Instruction.isSwitch(body.opcode(pc))
                    && body.opcode(pc - 1) == INVOKEVIRTUAL
                    && body.pool().memberName(body.poolIndex(pc - 1)).equals("ordinal")
                    && ownerAt(body, pc - 1).equals(type.name()));
  }

  /**
   * By the pool index of each {@code ordinal()} whose results differ from what the compiler saw, or
   * are about to change: for each constant in the order of the source, its ordinal here.
   */
  static Map<Integer, int[]> reorderedIn(
      ConstantPool pool, Function<String, @Nullable VmClass> loaded) {
    Map<Integer, int[]> found = new HashMap<>();
    for (int index = 1; index < pool.size(); index++) {
      if (pool.tag(index) != ConstantPool.METHOD_REF || !pool.memberName(index).equals("ordinal"))
        continue;
      VmClass type = loaded.apply(pool.className(pool.memberClassIndex(index)));
      if (type == null || type.revisions() == null) continue;
      if (!isReordered(type) && !losesConstants(type)) continue;
      List<String> inSource = constantsOf(type.upcoming().file());
      found.put(index, inSource.stream().mapToInt(finalOrder(type)::indexOf).toArray());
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
    Map<Integer, Integer> targets = new TreeMap<>();
    for (int i = 0; i < cases.keys().length; i++) {
      int key = cases.keys()[i];
      targets.put(key >= 0 && key < live.length ? live[key] : key, cases.targets()[i]);
    }
    return new Switch(
        targets.keySet().stream().mapToInt(key -> key).toArray(),
        targets.values().stream().mapToInt(pc -> pc).toArray(),
        cases.defaultTarget());
  }

  /** What a static holds, or null if it is no reference. */
  static Handle valueOf(GuestThread thread, VmField field) {
    Handle mirror = thread.handle(Mirrors.existing(thread, field.source()));
    return mirror.isNull() || field.kind() != Kind.REFERENCE || !field.isStatic()
        ? thread.handle(0)
        : thread.handle((int) mirror.get(field));
  }
}
