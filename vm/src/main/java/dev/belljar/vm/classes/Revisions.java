package dev.belljar.vm.classes;

import dev.belljar.vm.classfile.FieldInfo;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a class that has been redefined.
 *
 * <p>The class itself, the <em>subject</em>, keeps its id, its mirror and its instances. Each new
 * class file becomes a <em>revision</em>: a {@link VmClass} that no guest sees, with the file's
 * pool, links and methods, and with a mirror for its constants and the statics that it adds. So
 * frames that run an old method find all that it refers to unchanged.
 */
public final class Revisions {
  /** A revision that is not in force yet. */
  public static final class Proposal {
    private final VmClass revision;
    private final List<VmField> fields = new ArrayList<>();
    private final List<VmField> added = new ArrayList<>();

    private Proposal(VmClass revision) {
      this.revision = revision;
    }

    public VmClass revision() {
      return revision;
    }

    /** In the order of the file. */
    public List<VmField> fields() {
      return fields;
    }

    public List<VmField> addedFields() {
      return added;
    }
  }

  private final VmClass subject;
  private volatile VmClass current;
  private volatile @Nullable Proposal proposal;
  VmMethod[] methodsBySlot;
  VmField[] fieldsBySlot;

  private Revisions(VmClass subject) {
    this.subject = subject;
    current = subject;
    methodsBySlot = subject.methods();
    fieldsBySlot = subject.fields();
  }

  /** Only one thread at a time may change an isolate's classes. */
  public static Revisions of(VmClass subject) {
    Revisions known = subject.revisions;
    if (known == null) subject.revisions = known = new Revisions(subject);
    return known;
  }

  VmClass current() {
    return current;
  }

  VmClass upcoming() {
    Proposal pending = proposal;
    return pending == null ? current : pending.revision;
  }

  /**
   * Pairs a revision's members with the subject's. Added instance fields are left for the caller to
   * place.
   *
   * @param renewed the statics that get new storage, though they exist
   */
  public Proposal propose(VmClass revision, Predicate<FieldInfo> renewed) {
    Proposal made = new Proposal(revision);
    for (FieldInfo info : revision.file().fields()) {
      VmField field = subject.declaredField(info.name(), info.descriptor());
      if (field == null
          || field.isStatic() != Modifier.isStatic(info.accessFlags())
          || renewed.test(info)) {
        field =
            new VmField(
                subject,
                revision,
                fieldsBySlot.length + made.added.size(),
                info.name(),
                info.descriptor(),
                info);
        made.added.add(field);
      }
      made.fields.add(field);
    }
    revision.holdStatics(made.added.stream().filter(VmField::isStatic).toArray(VmField[]::new));
    Map<String, Integer> slots = new HashMap<>();
    for (VmMethod method : methodsBySlot) slots.put(keyOf(method), method.slot);
    for (VmMethod method : revision.methods())
      method.slot = slots.computeIfAbsent(keyOf(method), _ -> slots.size());
    proposal = made;
    return made;
  }

  private static String keyOf(VmMethod method) {
    return method.name() + "." + method.descriptor() + method.isStatic();
  }

  public void withdraw() {
    proposal = null;
  }

  /** Null unless this revision is proposed and not yet in force. */
  public @Nullable Proposal proposalOf(VmClass revision) {
    Proposal pending = proposal;
    return pending != null && pending.revision == revision ? pending : null;
  }

  /** Puts the proposal in force. The world must be stopped, and {@link #refresh} must follow. */
  public void accept() {
    Proposal accepted = Objects.requireNonNull(proposal);
    VmClass revision = accepted.revision;
    List<VmField> declared = new ArrayList<>(accepted.fields);
    for (int i = 0; i < declared.size(); i++)
      declared.get(i).redeclare(revision.file().fields().get(i));
    for (VmField field : subject.fields()) if (field.info() == null) declared.add(field);
    fieldsBySlot = Arrays.copyOf(fieldsBySlot, fieldsBySlot.length + accepted.added.size());
    for (VmField field : accepted.added) fieldsBySlot[field.slot()] = field;

    VmMethod[] before = methodsBySlot;
    int count = before.length;
    for (VmMethod method : revision.methods()) count = Math.max(count, method.slot + 1);
    methodsBySlot = Arrays.copyOf(before, count);
    for (VmMethod method : revision.methods()) {
      methodsBySlot[method.slot] = method;
      if (method.slot < before.length) before[method.slot].supersede();
    }
    subject.redeclare(revision, declared.toArray(new VmField[0]));
    current = revision;
    proposal = null;
  }

  /** Works out again what the redefined classes and all their subtypes inherit and override. */
  public static void refresh(List<VmClass> types) {
    for (Set<VmClass> pending = new LinkedHashSet<>(types); !pending.isEmpty(); ) {
      for (VmClass type : List.copyOf(pending)) {
        if (pending.contains(type.superclass())
            || type.interfaces().stream().anyMatch(pending::contains)) continue;
        type.retraceAncestry();
        pending.remove(type);
      }
    }
    for (VmClass type : types) {
      type.selected = Dispatch.EMPTY;
      for (VmMethod method : type.methods()) method.markWhatItOverrides();
    }
  }

  /** The fields that a class declares once its proposal, if it has one, is in force. */
  public static List<VmField> upcomingFields(VmClass type) {
    Proposal pending = type.revisions instanceof Revisions known ? known.proposal : null;
    return pending == null ? Arrays.asList(type.fields()) : pending.fields;
  }

  /** Whether a method is of a version that has been replaced, or is about to be. */
  public static boolean isOutgoing(VmMethod method) {
    return method.source() != method.holder().upcoming();
  }

  /** The method that a reference means, if that is one which is proposed or has been removed. */
  public static @Nullable VmMethod findMethod(
      VmClass from, VmClass owner, String name, String descriptor) {
    if (!isRevised(owner)) return null;
    VmMethod ordinary = Members.findMethod(owner, name, descriptor);
    // A superclass's namesake is no stand-in for these.
    if (ordinary != null
        && ordinary.holder() != owner
        && (ordinary.isConstructor() || ordinary.isPrivate())) ordinary = null;
    return find(
        from,
        owner,
        ordinary == null ? null : ordinary.holder(),
        proposed -> Arrays.asList(proposed.revision.methods()),
        VmClass::methodsBySlot,
        method -> method.is(name, descriptor));
  }

  /** As {@link #findMethod}, for a field. */
  public static @Nullable VmField findField(
      VmClass from, VmClass owner, String name, String descriptor) {
    if (!isRevised(owner)) return null;
    VmField ordinary = Members.findField(owner, name, descriptor);
    return find(
        from,
        owner,
        ordinary == null ? null : ordinary.holder(),
        Proposal::addedFields,
        VmClass::fieldsBySlot,
        field -> field.name().equals(name) && field.descriptor().equals(descriptor));
  }

  private static boolean isRevised(VmClass owner) {
    for (VmClass type = owner; type != null; type = type.superclass())
      if (type.revisions != null) return true;
    return false;
  }

  /**
   * New statics are initialised before their revision is in force, so its code prefers what is
   * proposed. Old code, which includes the classes of stored lambdas and anonymous objects, falls
   * back on what has been removed.
   *
   * @param declaring where ordinary resolution finds the member, if it does
   */
  private static <M> @Nullable M find(
      VmClass from,
      VmClass owner,
      @Nullable VmClass declaring,
      Function<Proposal, List<M>> proposed,
      Function<VmClass, M[]> everDeclared,
      Predicate<M> wanted) {
    boolean isCurrent = from == from.subject().current();
    boolean isProposed = !isCurrent && from == from.subject().upcoming();
    if (declaring != null && !isProposed) return null;
    boolean isOld =
        from.isHidden()
            || from.file().attributes().enclosingMethod() != null
            || !(isCurrent || isProposed);
    for (VmClass type = owner; type != null; type = type == declaring ? null : type.superclass()) {
      Revisions revisions = type.revisions;
      if (revisions == null) continue;
      List<M> candidates = new ArrayList<>();
      Proposal pending = revisions.proposal;
      if (pending != null && pending.revision.isVerified())
        candidates.addAll(proposed.apply(pending));
      if (isOld) candidates.addAll(Arrays.asList(everDeclared.apply(type)).reversed());
      for (M member : candidates) if (wanted.test(member)) return member;
    }
    return null;
  }
}
