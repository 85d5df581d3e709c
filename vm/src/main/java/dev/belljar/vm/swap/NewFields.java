package dev.belljar.vm.swap;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.swap.Statements.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Gives live objects the values of the fields that they gain: those that a class adds, and those of
 * a new superclass.
 *
 * <p>A field that has only moved within the hierarchy keeps its value. For the others, the {@link
 * Statements} run that all constructors have in common, and that use no argument. That is where a
 * compiler puts the declared initialisers.
 */
final class NewFields {
  /** Runs on one object, with zero for any other argument. */
  private record Step(VmClass type, Set<String> fields) {}

  private record Work(List<Handle> objects, List<Step> steps) {}

  private final GuestThread thread;
  private final List<Work> work = new ArrayList<>();
  private final List<FieldValue> carried = new ArrayList<>();

  NewFields(GuestThread thread) {
    this.thread = thread;
  }

  /** Whether the class's objects gain a field that may need another value than zero. */
  static boolean concern(VmClass type) {
    List<VmField> before = fieldsBefore(type);
    return gainedBy(type).stream()
        .anyMatch(
            field ->
                field.holder().isOfImage()
                    || before.stream().anyMatch(each -> isAlike(each, field))
                    || Statements.ofConstructors(field.holder().upcoming().file()).stream()
                        .anyMatch(each -> each.writes(field.name())));
  }

  /** The instance fields that a class's objects have after the swap, and not before. */
  private static List<VmField> gainedBy(VmClass type) {
    List<VmField> gained = fieldsAfter(type);
    gained.removeAll(fieldsBefore(type));
    return gained;
  }

  private static List<VmField> fieldsBefore(VmClass type) {
    List<VmField> fields = new ArrayList<>();
    for (VmClass each = type; each != null; each = each.superclass())
      Collections.addAll(fields, each.fields());
    fields.removeIf(VmField::isStatic);
    return fields;
  }

  private static List<VmField> fieldsAfter(VmClass type) {
    List<VmField> fields = new ArrayList<>();
    for (VmClass each : Hierarchy.upcomingChain(type))
      fields.addAll(Revisions.upcomingFields(each));
    fields.removeIf(VmField::isStatic);
    return fields;
  }

  /**
   * Notes what some objects of one class need. The world must be stopped, and no class changed.
   *
   * @throws Refusal if only a constructor could give them a value
   */
  void plan(VmClass type, List<Handle> all) {
    List<VmField> gained = gainedBy(type);
    // The initialiser of an added static may have made objects with the new constructors.
    List<VmField> added = gained.stream().filter(each -> type.extendsClass(each.holder())).toList();
    List<Handle> objects =
        all.stream().filter(each -> added.stream().allMatch(f -> each.get(f) == 0)).toList();
    if (objects.isEmpty()) return;

    List<VmField> lost = fieldsBefore(type);
    lost.removeAll(fieldsAfter(type));
    Map<VmClass, Set<String>> byHolder = new LinkedHashMap<>();
    for (VmField field : gained) {
      VmField origin = lost.stream().filter(each -> isAlike(each, field)).findAny().orElse(null);
      if (origin != null)
        for (Handle each : objects) carried.add(FieldValue.of(thread, each, origin, field));
      else if (!Enums.isEnum(field.holder()))
        byHolder.computeIfAbsent(field.holder(), _ -> new TreeSet<>()).add(field.name());
    }
    List<Step> steps = new ArrayList<>();
    byHolder.forEach((holder, names) -> steps.add(new Step(holder, names)));
    // The constructor of a class of the JDK's runs whole, and so covers its superclasses.
    while (steps.size() > 1 && steps.get(1).type.isOfImage()) steps.removeFirst();
    for (Step step : steps) check(type, step);
    if (!steps.isEmpty()) work.add(new Work(objects, steps));
  }

  private static boolean isAlike(VmField one, VmField other) {
    return one.name().equals(other.name()) && one.descriptor().equals(other.descriptor());
  }

  private static void check(VmClass type, Step step) {
    if (step.type.isOfImage()) {
      checkJdkConstructor(type, step.type);
      return;
    }
    ClassFile file = step.type.upcoming().file();
    List<Statements> constructors = rootConstructors(file);
    Set<String> unset = new TreeSet<>(step.fields);
    for (Statements each : constructors) unset.removeIf(name -> !each.writes(name));
    for (Statement each : common(constructors, step.fields)) unset.removeAll(each.writes());
    for (FieldInfo field : file.fields()) {
      if (constructors.isEmpty() || !unset.contains(field.name())) continue;
      throw Refusal.restart(
          type,
          (field.accessFlags() & Opcodes.ACC_SYNTHETIC) != 0
              ? "its objects were made without the hidden field " + field.name()
              : "only a constructor could give its objects a value for " + field.name());
    }
  }

  /** The constructor must take no arguments, and reset nothing that the objects have. */
  private static void checkJdkConstructor(VmClass type, VmClass superclass) {
    VmClass heir = type;
    while (!Objects.requireNonNull(heir.upcoming().superclass()).isOfImage())
      heir = Objects.requireNonNull(heir.upcoming().superclass());
    ClassFile file = heir.upcoming().file();
    String passesNone = file.superName() + ".<init>()V";
    if (superclass.declaredMethod("<init>", "()V") == null
        || !Collections.disjoint(fieldsBefore(superclass), fieldsBefore(type))
        || rootConstructors(file).stream()
            .anyMatch(each -> !CodeText.of(file, each.method).contains(passesNone)))
      throw Refusal.restart(
          type, "only a constructor could give its objects the state of " + superclass);
  }

  private static List<Statements> rootConstructors(ClassFile file) {
    return Statements.ofConstructors(file).stream().filter(each -> !each.delegates()).toList();
  }

  /** What runs on live objects to initialise these fields of a class. */
  static List<Statement> statementsFor(ClassFile file, Set<String> fields) {
    return common(rootConstructors(file), fields);
  }

  /** The statements for these fields that all constructors have, as the first has them. */
  private static List<Statement> common(List<Statements> constructors, Set<String> fields) {
    if (constructors.isEmpty()) return List.of();
    List<Statement> common = new ArrayList<>(constructors.getFirst().all);
    common.removeIf(each -> !each.initializes(fields) || !fields.containsAll(each.writes()));
    for (Statements other : constructors)
      common.removeIf(
          each ->
              other.all.stream()
                  .noneMatch(alike -> !alike.usesArguments() && alike.text().equals(each.text())));
    return common;
  }

  /** The world must be stopped, and the fields in their new places. */
  void carryValues() {
    carried.forEach(FieldValue::store);
  }

  boolean hasWork() {
    return !work.isEmpty();
  }

  /** Runs guest code, once the classes have changed. */
  void initialize(Attempts attempts) {
    Map<Step, Optional<VmMethod>> excerpts = new HashMap<>();
    for (Work each : work) {
      for (Step step : each.steps) {
        String what = "initialising " + String.join(", ", step.fields);
        for (Handle object : each.objects)
          attempts.run(
              step.type,
              what,
              () -> excerpts.computeIfAbsent(step, this::excerpt).ifPresent(m -> call(m, object)));
      }
    }
  }

  private Optional<VmMethod> excerpt(Step step) {
    if (step.type.isOfImage()) return Optional.of(step.type.method("<init>", "()V"));
    List<Statements> constructors = rootConstructors(step.type.current().file());
    List<Statement> wanted = common(constructors, step.fields);
    if (wanted.isEmpty()) return Optional.empty();
    VmMethod copy =
        Redefinition.copyOf(
            thread, step.type, "<init>", constructors.getFirst().method.descriptor());
    MethodBody body = copy.body();
    copy.setBody(
        new Statements(copy.source().file(), copy.info(), body)
            .keeping(
                each -> wanted.stream().anyMatch(same -> same.start() == each.start()),
                body::instruction));
    return Optional.of(copy);
  }

  private void call(VmMethod constructor, Handle object) {
    @Nullable Object[] arguments = new Object[constructor.signature().count()];
    arguments[0] = object;
    Calls.exact(thread, constructor, arguments);
  }
}
