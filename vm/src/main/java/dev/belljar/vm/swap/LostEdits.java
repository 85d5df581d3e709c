package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.stack.StackCursor;
import dev.belljar.vm.swap.Statements.Statement;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Names the edits that a swap cannot bring into effect, because the old code has had its turn. */
final class LostEdits {
  /** A frame of old code that lasts for longer than this may never return. */
  private static final long PATIENCE_NANOS = 500_000_000;

  private static final long LOOK_INTERVAL_NANOS = 10_000_000;

  private final GuestThread thread;
  private final Set<String> sentences = new LinkedHashSet<>();

  /** For each class whose constructors were edited, the old fields that they now set otherwise. */
  private final Map<VmClass, Set<String>> constructed = new LinkedHashMap<>();

  /** For each concrete class that lacks a new abstract method, the first such method. */
  private final Map<VmClass, VmMethod> lacking = new LinkedHashMap<>();

  /** A method in any of its versions, since a frame may be older than the last swap. */
  private record Slot(VmClass holder, int number) {
    Slot(VmMethod method) {
      this(method.holder(), method.slot());
    }
  }

  /** The methods that are edited or removed. */
  private final Set<Slot> edited = new HashSet<>();

  LostEdits(GuestThread thread) {
    this.thread = thread;
  }

  /** Call it before the class changes. */
  void compare(Revisions.Proposal proposal, @Nullable EnumEdit enumEdit) {
    VmClass type = proposal.revision().subject();
    ClassFile before = type.current().file();
    ClassFile after = proposal.revision().file();
    if (Initialization.isDone(thread, type) || Initialization.isUnderWay(thread, type))
      compareInitializers(proposal, enumEdit);
    if (enumEdit == null) compareConstructors(proposal);
    else if (Enums.isReordered(type) && !Enums.constantsOf(before).equals(Enums.constantsOf(after)))
      add(type, "its constants are not numbered in the order of the source");
    for (VmMethod method : proposal.revision().methods())
      if (method.isAbstract()) findLacking(method);
    String declaration = Reflected.changedIn(thread, type, before, after);
    if (declaration != null) add(type, "reflection has read it before " + declaration + " changed");

    for (VmMethod method : type.methods()) {
      if (hasSameCodeIn(proposal.revision(), method)) continue;
      if (method.name().equals("main") && Reflected.isLaunched(thread, type))
        add(type, "its old main has been started");
      else edited.add(new Slot(method));
    }
  }

  private static boolean hasSameCodeIn(VmClass version, VmMethod method) {
    VmMethod successor = version.declaredMethod(method.name(), method.descriptor());
    return successor != null && CodeText.of(successor).equals(CodeText.of(method));
  }

  /** A stored lambda still implements the method that its interface had when it was made. */
  private void findLacking(VmMethod method) {
    VmClass holder = method.holder();
    if (holder.declaredMethod(method.name(), method.descriptor()) instanceof VmMethod old
        && old.isAbstract()) return;
    for (VmClass type : Instances.subtypesOf(thread, List.of(holder))) {
      Set<VmClass> family = Hierarchy.supertypes(type, VmClass::upcoming);
      family.add(type);
      if (!type.isAbstract()
          && family.contains(holder)
          && family.stream()
              .map(each -> each.upcoming().declaredMethod(method.name(), method.descriptor()))
              .allMatch(found -> found == null || found.isAbstract()))
        lacking.putIfAbsent(type, method);
    }
  }

  private void compareInitializers(Revisions.Proposal proposal, @Nullable EnumEdit enumEdit) {
    VmClass type = proposal.revision().subject();
    ClassFile before = type.current().file();
    ClassFile after = proposal.revision().file();
    Set<String> added = NewStatics.namesOf(proposal);
    List<Statement> newer = Statements.ofInitializer(after);
    List<Statement> run = newer.stream().filter(each -> each.initializes(added)).toList();
    for (Statement each : lostAmong(Statements.ofInitializer(before), newer, run, proposal)) {
      if (enumEdit != null
          && (enumEdit.runs(each)
              || Enums.makesConstants(each, before)
              || Enums.makesConstants(each, after))) continue;
      add(
          type,
          each.writes().isEmpty()
              ? "its old static initialiser has run"
              : "the static " + String.join(", ", each.writes()) + " keeps its value");
    }
  }

  private void compareConstructors(Revisions.Proposal proposal) {
    VmClass type = proposal.revision().subject();
    ClassFile before = type.current().file();
    ClassFile after = proposal.revision().file();
    List<String> added = proposal.addedFields().stream().map(VmField::name).toList();
    List<Statement> run = NewFields.statementsFor(after, Set.copyOf(added));
    // NewFields sees to the state of a new superclass, and EnumEdit to that of a constant.
    boolean skipsSuper =
        !Objects.equals(before.superName(), after.superName())
            || (after.accessFlags() & Opcodes.ACC_ENUM) != 0;
    for (Statements older : Statements.ofConstructors(before)) {
      Statements newer = successorOf(older, type, after);
      if (newer == null) continue;
      for (Statement each : lostAmong(older.all, newer.all, run, proposal)) {
        if (skipsSuper && (callsSuper(each, before) || callsSuper(each, after))) continue;
        Set<String> fields = constructed.computeIfAbsent(type, _ -> new TreeSet<>());
        for (VmField field : proposal.fields())
          if (each.writes().contains(field.name()) && !added.contains(field.name()))
            fields.add(field.name());
      }
    }
  }

  private static boolean callsSuper(Statement statement, ClassFile file) {
    return statement.text().contains(":" + file.superName() + ".<init>");
  }

  /** A constructor whose parameters have changed is taken to be the first that is new. */
  private static @Nullable Statements successorOf(Statements older, VmClass type, ClassFile after) {
    Statements firstNew = null;
    for (Statements each : Statements.ofConstructors(after)) {
      String descriptor = each.method.descriptor();
      if (descriptor.equals(older.method.descriptor())) return each;
      if (firstNew == null && type.declaredMethod("<init>", descriptor) == null) firstNew = each;
    }
    return firstNew;
  }

  /**
   * The statements that were added, edited or removed. It leaves out those that the swap runs, and
   * those whose fields go or become constants.
   */
  private static List<Statement> lostAmong(
      List<Statement> older,
      List<Statement> newer,
      List<Statement> run,
      Revisions.Proposal proposal) {
    Set<String> gone = new HashSet<>();
    for (VmField field : proposal.revision().subject().fields())
      if (!proposal.fields().contains(field)) gone.add(field.name());
    for (FieldInfo field : proposal.revision().file().fields())
      if (field.constantValueIndex() != 0 && Modifier.isStatic(field.accessFlags()))
        gone.add(field.name());
    List<Statement> lost = without(older, newer);
    lost.removeIf(each -> each.initializes(gone) && gone.containsAll(each.targets()));
    lost.addAll(0, without(newer, older));
    Set<String> texts = run.stream().map(Statement::text).collect(Collectors.toSet());
    lost.removeIf(each -> texts.contains(each.text()));
    return lost;
  }

  /** Each of the others cancels one equal statement. */
  private static List<Statement> without(List<Statement> statements, List<Statement> others) {
    Map<String, Integer> spare = new HashMap<>();
    for (Statement each : others) spare.merge(each.textWithHelpers(), 1, Integer::sum);
    List<Statement> rest = new ArrayList<>();
    for (Statement each : statements)
      if (spare.merge(each.textWithHelpers(), -1, Integer::sum) < 0) rest.add(each);
    return rest;
  }

  /** Throws for the first edit that is known to be lost so far. */
  void refuseAny() {
    if (!sentences.isEmpty()) throw new Refusal(sentences.iterator().next());
  }

  /** The classes whose live objects, if there are any, miss an edit. */
  List<VmClass> withOutdatedObjects() {
    List<VmClass> types = Instances.subtypesOf(thread, constructed.keySet());
    types.addAll(lacking.keySet());
    return types;
  }

  /** Is told which classes have live objects. */
  void noteObjectsOf(Set<VmClass> types) {
    lacking.forEach(
        (type, method) -> {
          if (types.contains(type))
            add(method.holder(), "a live object of old code lacks its method " + method.name());
        });
    constructed.forEach(
        (type, fields) -> {
          if (types.stream().anyMatch(each -> each.extendsClass(type)))
            add(
                type,
                fields.isEmpty()
                    ? "its live objects were made by the old constructor"
                    : "its live objects keep their value of " + String.join(", ", fields));
        });
  }

  /** Waits a little for the frames of edited methods to return. */
  Set<String> finish() {
    // A debugger shows old frames itself, and may have suspended them.
    if (edited.isEmpty() || thread.isolate().debugger() != null) return sentences;
    long start = System.nanoTime();
    Set<VmMethod> running = runningVersions();
    running.removeIf(method -> hasSameCodeIn(method.holder(), method));
    while (!running.isEmpty() && System.nanoTime() - start < PATIENCE_NANOS) {
      thread.sleep(LOOK_INTERVAL_NANOS);
      running.retainAll(runningVersions());
    }
    for (VmMethod method : running)
      add(method.holder(), "a thread is still in the old " + method.name());
    return sentences;
  }

  /** The versions of the edited methods that some thread is in. */
  private Set<VmMethod> runningVersions() {
    Set<VmMethod> running = new LinkedHashSet<>();
    try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
      for (GuestThread other : thread.isolate().threads().all()) {
        StackCursor cursor = new StackCursor(other);
        for (Position each; (each = cursor.next()) != null; )
          if (edited.contains(new Slot(each.method()))) running.add(each.method());
      }
    }
    return running;
  }

  private void add(VmClass type, String sentence) {
    sentences.add(type + ": " + sentence);
  }
}
