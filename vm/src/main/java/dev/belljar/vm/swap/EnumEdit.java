package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Shape;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.swap.Statements.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a swap does to the constants of an enum that is in use.
 *
 * <p>A constant whose arguments or constructor have changed is constructed again, in place. The
 * statics that the initialiser has derived from the constants, such as a table by name, are then
 * computed again. A constant can go if nothing else holds it.
 */
final class EnumEdit {
  /** {@code new}, {@code dup}, the name and the ordinal come before a constant's arguments. */
  private static final int BEFORE_ARGUMENTS = 4;

  /** The call of the constructor and the assignment come after them. */
  private static final int AFTER_ARGUMENTS = 2;

  private static final String COLLECTIONS = "java/util/(EnumMap|RegularEnumSet|JumboEnumSet)";

  /** These sets may have constants that the source does not name. */
  private static final Pattern SET_OF_UNNAMED =
      Pattern.compile("java/util/EnumSet\\.(allOf|complementOf|range)");

  final VmClass type;
  private final GuestThread thread;
  private final ClassFile before;
  private final ClassFile after;
  private final List<VmField> removed = new ArrayList<>();
  private final Set<String> remade = new HashSet<>();
  private final Set<String> derived;

  EnumEdit(GuestThread thread, VmClass type) {
    this.thread = thread;
    this.type = type;
    before = type.current().file();
    after = type.upcoming().file();
    Map<String, Creation> older = creationsIn(before);
    Map<String, Creation> newer = creationsIn(after);
    boolean hasNewConstructors = !constructorsOf(before).equals(constructorsOf(after));
    for (VmField constant : Enums.constantFields(type)) {
      Creation next = newer.get(constant.name());
      if (!Enums.constantsOf(after).contains(constant.name())) removed.add(constant);
      if (next == null || Enums.valueOf(thread, constant).isNull()) continue;
      if (!Enums.valueOf(thread, constant).type().name().equals(next.className))
        throw Refusal.restart(type, "its constant " + constant.name() + " would get another class");
      if (hasNewConstructors || !next.equals(older.get(constant.name())))
        remade.add(constant.name());
    }
    derived = remade.isEmpty() && older.keySet().equals(newer.keySet()) ? Set.of() : derived(after);
  }

  private record Creation(String className, String arguments) {}

  private static Map<String, Creation> creationsIn(ClassFile file) {
    Map<String, Creation> creations = new HashMap<>();
    for (Statements initializer : Statements.named("<clinit>", file)) {
      MethodBody body = initializer.body;
      for (Statement each : initializer.all) {
        String name = initializer.ownMember(body, each.end() - 1);
        if (body.opcode(each.start()) != NEW || !Enums.constantsOf(file).contains(name)) continue;
        creations.put(
            name,
            new Creation(
                file.pool().className(body.poolIndex(each.start())),
                CodeText.of(
                        file, body, each.start() + BEFORE_ARGUMENTS, each.end() - AFTER_ARGUMENTS)
                    + each.helpers()));
      }
    }
    return creations;
  }

  private static List<Statement> inConstructors(ClassFile file) {
    return Statements.ofConstructors(file).stream().flatMap(each -> each.all.stream()).toList();
  }

  private static List<String> constructorsOf(ClassFile file) {
    return inConstructors(file).stream().map(Statement::textWithHelpers).toList();
  }

  /** The statics that the initialiser computes from the constants, or fills with them. */
  private Set<String> derived(ClassFile file) {
    Set<String> names = new HashSet<>();
    List<Statement> statements = Statements.ofInitializer(file);
    for (int count = -1; count != names.size(); ) {
      count = names.size();
      for (Statement each : statements)
        if (isDerived(each, names, file)) names.addAll(each.targets());
      names.removeAll(Enums.constantsOf(file));
    }
    return names;
  }

  private boolean isDerived(Statement statement, Set<String> statics, ClassFile file) {
    if (Enums.makesConstants(statement, file)) return false;
    // A variable that began with some constant is the program's state by now.
    boolean assignsVariable =
        file.fields().stream()
            .anyMatch(
                field ->
                    (field.accessFlags() & ACC_FINAL) == 0
                        && statement.writes().contains(field.name()));
    return statement.calls().contains("values")
        || SET_OF_UNNAMED.matcher(statement.textWithHelpers()).find()
        || statement.uses(statics)
        || (statement.uses(remade) && !assignsVariable);
  }

  /** Whether the swap runs this statement of the new initialiser. */
  boolean runs(Statement statement) {
    return !Collections.disjoint(statement.writes(), remade)
        || (hasWork() && isDerived(statement, derived, after));
  }

  boolean hasWork() {
    return !remade.isEmpty() || !derived.isEmpty();
  }

  boolean removesAny() {
    return !removed.isEmpty();
  }

  /** Null unless the frame may use a removed constant, or an ordinal that changes. */
  @Nullable Refusal obstacleIn(VmMethod method, @Ref int[] references) {
    for (VmField constant : removed) {
      int object = Enums.valueOf(thread, constant).ref();
      if (Arrays.stream(references).anyMatch(each -> each == object || isInOrdinalOrder(each))
          || method.holder().name().matches(COLLECTIONS + ".*")
          || (!method.holder().isOfImage()
              && (CodeText.of(method).contains(type.name() + "." + constant.name() + "L")
                  || Enums.switchesOnOrdinals(method, type))))
        return Refusal.restart(
            type, "a thread in " + method + " may still use its constant " + constant.name());
    }
    return null;
  }

  /** Whether an object lists the constants, or is on its way through them. */
  private boolean isInOrdinalOrder(@Ref int object) {
    if (object == 0 || !thread.classOf(object).name().matches(COLLECTIONS + "\\$.*Iterator"))
      return isArrayOfConstants(object);
    Handle collection = thread.handle(object).getObject("this$0");
    boolean isMap = collection.isInstanceOf(thread.jdkClass("java/util/EnumMap"));
    return collection.getInt(isMap ? "keyType" : "elementType") == Mirrors.existing(thread, type);
  }

  private boolean isArrayOfConstants(@Ref int object) {
    return object != 0
        && thread.classOf(object).isArray()
        && thread.classOf(object).component() == type;
  }

  /** The world must be stopped, and the heap just collected. */
  void checkHolders(Holders holders) {
    if (!removesAny()) return;
    Map<Integer, String> names = new HashMap<>();
    for (VmField constant : removed)
      names.put(Enums.valueOf(thread, constant).ref(), constant.name());
    Set<Integer> renewed = renewedObjects(holders);
    holders.visitHeap(
        (holder, field, target) -> {
          if (!names.containsKey(target) || names.containsKey(holder) || renewed.contains(holder))
            return;
          throw Refusal.restart(
              type, holders.describe(holder, field) + " holds its constant " + names.get(target));
        });
  }

  /** The tables of constants that the swap replaces, with all their parts. */
  private Set<Integer> renewedObjects(Holders holders) {
    Set<Integer> found = new HashSet<>();
    Deque<Integer> pending = new ArrayDeque<>();
    Holders.Visitor follow =
        (_, _, target) -> {
          VmClass reached = thread.classOf(target);
          if (reached.shape() != Shape.MIRROR && !reached.isSubtypeOf(type) && found.add(target))
            pending.push(target);
        };
    Set<String> statics = derived(before);
    int mirror = Mirrors.existing(thread, type);
    for (VmField field : type.fieldsBySlot()) {
      if (!statics.contains(field.name()) && !Enums.listsConstants(field.name())) continue;
      Handle table = Enums.valueOf(thread, field);
      if (!table.isNull()) follow.visit(mirror, field, table.ref());
    }
    holders.visitHeap(
        (holder, field, target) -> {
          if (field == null || !field.holder().isOfImage()) return;
          if (holder == mirror
              ? field.name().startsWith("enumConstant")
              : isArrayOfConstants(target) && field.name().matches("keyUniverse|universe"))
            follow.visit(holder, field, target);
        });
    while (!pending.isEmpty()) holders.visit(pending.pop(), follow);
    return found;
  }

  /** Runs guest code, once the classes have changed. */
  void complete() {
    if (!hasWork()) return;
    List<FieldValue> state = new ArrayList<>();
    Set<String> renewed = renewedFields();
    for (VmField constant : Enums.constantFields(type))
      if (remade.contains(constant.name()))
        saveState(Enums.valueOf(thread, constant), renewed, state);

    VmMethod copy = Redefinition.copyOf(thread, type, "<clinit>", "()V");
    MethodBody body = Enums.withInterimOrdinals(thread, copy.body(), copy.source());
    Statements statements = new Statements(after, copy.info(), body);
    Map<Integer, Integer> loads = new HashMap<>();
    for (Statement each : statements.all)
      if (remade.contains(statements.ownMember(body, each.end() - 1))
          && body.opcode(each.start()) == NEW)
        loads.put(each.start(), Instruction.of(GETSTATIC, body.poolIndex(each.end() - 1)));
    copy.setBody(
        statements.keeping(this::runs, pc -> loads.getOrDefault(pc, body.instruction(pc))));
    try {
      Calls.exact(thread, copy);
    } finally {
      state.forEach(FieldValue::store);
    }
  }

  /**
   * The fields whose initialisers have been edited, or may depend on an argument: directly, through
   * another such field, or through a method. The rest hold the program's state.
   */
  private Set<String> renewedFields() {
    List<Statement> statements = new ArrayList<>(inConstructors(before));
    statements.addAll(inConstructors(after));
    Set<String> unedited = new HashSet<>(constructorsOf(before));
    unedited.retainAll(constructorsOf(after));
    Set<String> names = new HashSet<>();
    for (int count = -1; count != names.size(); ) {
      count = names.size();
      for (Statement each : statements)
        if (each.usesArguments()
            || each.uses(names)
            || !each.calls().isEmpty()
            || !unedited.contains(each.textWithHelpers())) names.addAll(each.targets());
    }
    return names;
  }

  private void saveState(Handle constant, Set<String> renewed, List<FieldValue> state) {
    for (VmClass each = constant.type(); each != null; each = each.superclass())
      for (VmField field : each.fields())
        if (!field.isStatic()
            && !each.isOfImage()
            && (each != type || !renewed.contains(field.name())))
          state.add(FieldValue.of(thread, constant, field, field));
  }
}
