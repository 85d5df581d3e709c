package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.StackCursor;
import dev.belljar.vm.swap.Statements.Statement;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names the edits that a swap cannot bring into effect, because the old code has had its turn. */
final class LostEdits {
  /** A frame of old code that lasts for longer than this may never return. */
  private static final long PATIENCE_NANOS = 500_000_000;

  private static final long LOOK_INTERVAL_NANOS = 10_000_000;

  private final GuestThread thread;
  private final Set<String> sentences = new LinkedHashSet<>();

  /** For each class, the old fields that its constructors now set in another way. */
  private final Map<VmClass, Set<String>> constructed = new LinkedHashMap<>();

  private final Set<VmMethod> edited = new HashSet<>();

  LostEdits(GuestThread thread) {
    this.thread = thread;
  }

  /** For a class that has been initialised, before it changes. */
  void compare(Revisions.Proposal proposal, @Nullable EnumEdit enumEdit) {
    VmClass type = proposal.revision().subject();
    ClassFile before = type.current().file();
    ClassFile after = proposal.revision().file();
    compareInitializers(proposal, enumEdit);
    if (enumEdit == null) compareConstructors(proposal);
    else if (Enums.isReordered(type) && !Enums.constantsOf(before).equals(Enums.constantsOf(after)))
      add(type, "its constants are not numbered in the order of the source");
    String declaration = Reflected.changedIn(thread, type, before, after);
    if (declaration != null) add(type, "reflection has read it before " + declaration + " changed");

    for (VmMethod method : type.methods()) {
      VmMethod successor = proposal.revision().declaredMethod(method.name(), method.descriptor());
      if (successor == null
          || CodeText.of(before, method.info()).equals(CodeText.of(after, successor.info())))
        continue;
      if (method.name().equals("main") && Reflected.isLaunched(thread, type))
        add(type, "its old main has been started");
      else edited.add(method);
    }
  }

  private void compareInitializers(Revisions.Proposal proposal, @Nullable EnumEdit enumEdit) {
    VmClass type = proposal.revision().subject();
    ClassFile after = proposal.revision().file();
    Set<String> added = NewStatics.namesOf(proposal);
    for (Statement each :
        newAmong(
            Statements.ofInitializer(after), Statements.ofInitializer(type.current().file()))) {
      if (each.initializes(added)) continue;
      if (enumEdit != null && (enumEdit.runs(each) || Enums.makesConstants(each, after))) continue;
      add(
          type,
          each.writes().isEmpty()
              ? "its old static initialiser has run"
              : "the static " + String.join(", ", each.writes()) + " keeps its value");
    }
  }

  private void compareConstructors(Revisions.Proposal proposal) {
    VmClass type = proposal.revision().subject();
    Set<String> fields = new TreeSet<>();
    for (Statements before : Statements.ofConstructors(type.current().file()))
      for (Statements after : Statements.ofConstructors(proposal.revision().file()))
        if (before.method.descriptor().equals(after.method.descriptor()))
          for (Statement each : newAmong(after.all, before.all)) fields.addAll(each.writes());
    fields.retainAll(Arrays.stream(type.fields()).map(VmField::name).toList());
    for (VmField field : proposal.addedFields()) fields.remove(field.name());
    if (!fields.isEmpty()) constructed.put(type, fields);
  }

  /** Leaves out the final {@code return}. */
  private static List<Statement> newAmong(List<Statement> newer, List<Statement> older) {
    Set<String> known = older.stream().map(Statement::text).collect(Collectors.toSet());
    return newer.stream()
        .filter(each -> each.end() - each.start() > 1 && !known.contains(each.text()))
        .toList();
  }

  /** Throws for the first edit that is known to be lost so far. */
  void refuseAny() {
    if (!sentences.isEmpty()) throw new Refusal(sentences.iterator().next());
  }

  Set<VmClass> withEditedConstructors() {
    return constructed.keySet();
  }

  /** Is told which classes have live objects. */
  void noteObjectsOf(Set<VmClass> types) {
    constructed.forEach(
        (type, fields) -> {
          if (types.stream().anyMatch(each -> each.extendsClass(type)))
            add(type, "its live objects keep their value of " + String.join(", ", fields));
        });
  }

  /** Waits a little for the frames of edited methods to return. */
  Set<String> finish() {
    // A debugger shows old frames itself, and may have suspended them.
    if (thread.isolate().debugger() != null) return sentences;
    long start = System.nanoTime();
    for (keepRunning(); !edited.isEmpty() && System.nanoTime() - start < PATIENCE_NANOS; ) {
      thread.sleep(LOOK_INTERVAL_NANOS);
      keepRunning();
    }
    for (VmMethod method : edited)
      add(method.holder(), "a thread is still in the old " + method.name());
    return sentences;
  }

  private void keepRunning() {
    if (edited.isEmpty()) return;
    Set<VmMethod> running = new HashSet<>();
    try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
      for (GuestThread other : thread.isolate().threads().all()) {
        StackCursor cursor = new StackCursor(other);
        for (Position each; (each = cursor.next()) != null; ) running.add(each.method());
      }
    }
    edited.retainAll(running);
  }

  private void add(VmClass type, String sentence) {
    sentences.add(type + ": " + sentence);
  }
}
