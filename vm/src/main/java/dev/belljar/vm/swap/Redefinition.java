package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.loading.Agents;
import dev.belljar.vm.loading.ClassDefinition;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.loading.Constraints;
import dev.belljar.vm.loading.Supertypes;
import dev.belljar.vm.loading.Verification;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.runtime.UpperLayers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One change to any number of classes, all or nothing. The guest sees none of it before {@link
 * #commit}, and closing it without that withdraws it. An isolate has one at a time.
 */
final class Redefinition implements AutoCloseable {
  private record Change(
      Revisions.Proposal proposal, Difference difference, ClassFile before, byte[] untransformed) {
    VmClass revision() {
      return proposal.revision();
    }

    VmClass subject() {
      return revision().subject();
    }
  }

  private static final class Turn {
    final ReentrantLock lock = new ReentrantLock();
  }

  private final GuestThread thread;
  private final ReentrantLock turn;
  private final List<Change> changes = new ArrayList<>();
  private final List<Overlay> overlays = new ArrayList<>();

  /** The class that is being worked on, to name it if the guest throws. */
  private String className = "";

  Redefinition(GuestThread thread) {
    this.thread = thread;
    turn = thread.isolate().attachment(Turn.class, Turn::new).lock;
    if (turn.isHeldByCurrentThread())
      throw new Refusal("a swap", "it was asked for during another");
    while (!turn.tryLock()) thread.sleep(TimeUnit.MILLISECONDS.toNanos(1));
  }

  String className() {
    return className;
  }

  void workOn(String name) {
    className = name;
  }

  List<VmClass> subjects() {
    return changes.stream().map(Change::subject).toList();
  }

  List<Revisions.Proposal> proposals() {
    return changes.stream().map(Change::proposal).toList();
  }

  /** A method of a class's current file that nothing else calls, so that its code can be edited. */
  static VmMethod copyOf(GuestThread thread, VmClass type, String name, String descriptor) {
    VmClass copy = ClassDefinition.defineRevision(thread, type, type.current().file(), null);
    copy.markVerified();
    Enums.editSwitches(thread, copy);
    return copy.method(name, descriptor);
  }

  /** Throws the guest's error unless the bytes are a class file of this name. */
  static ClassFile parse(GuestThread thread, String name, byte[] bytes) {
    ClassFile file = ClassDefinition.parse(thread, bytes, name);
    if (!file.name().equals(name))
      throw thread.raise(
          Exceptions.NO_CLASS_DEF_FOUND, name + " (wrong name: " + file.name() + ")");
    return file;
  }

  /**
   * @param untransformed what a later retransformation is to start from
   */
  void propose(VmClass type, ClassFile file, Difference difference, byte[] untransformed) {
    className = type.name();
    thread.engine().linker().link(thread, type);
    if (!thread.isolate().owns(type)) {
      try {
        overlays.add(Overlay.of(thread, type, file, untransformed));
        return;
      } catch (LinkageFailure failure) {
        throw thread.raise(failure);
      }
    }
    Supertypes supertypes =
        difference.changesSupertypes()
            ? Supertypes.load(thread, ClassLoading.loaderOf(thread, type), file, null)
            : null;
    Predicate<FieldInfo> renewed =
        thread.isolate().options().swappable() ? Enums.prepare(thread, type, file) : _ -> false;
    Enums.pinSwitchMaps(thread, type.current());
    try {
      VmClass revision = ClassDefinition.defineRevision(thread, type, file, supertypes);
      // The collector treats reference objects apart.
      if (revision.shape() != type.shape() && difference.changesSuperclass())
        throw new Refusal(className, "it would become another kind of reference object");
      Revisions.Proposal proposal = Revisions.of(type).propose(revision, renewed);

      changes.add(new Change(proposal, difference, type.current().file(), untransformed));
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  void verify() {
    for (VmClass type : subjects())
      if (Hierarchy.supertypes(type, VmClass::upcoming).contains(type))
        throw new Refusal(type.name(), "it would extend itself");
    for (Overlay overlay : overlays) {
      try (var _ = thread.scope()) {
        Verification.verify(thread, overlay.revision());
        overlay.revision().markVerified();
      } catch (LinkageFailure failure) {
        throw thread.raise(failure);
      }
    }
    for (Change change : changes) {
      VmClass revision = change.revision();
      className = revision.name();
      try (var _ = thread.scope()) {
        if (change.difference().isStructural()) checkHierarchy(change.subject());
        for (VmClass each : Hierarchy.supertypes(revision, VmClass::upcoming))
          thread.engine().linker().link(thread, each);
        Verification.verify(thread, revision);
        Constraints.imposeForOverrides(thread, revision);
        Enums.editSwitches(thread, revision);
      } catch (LinkageFailure failure) {
        throw thread.raise(failure);
      }
    }
  }

  private void checkHierarchy(VmClass type) {
    VmClass revision = type.upcoming();
    if (type.superclass() != null) Supertypes.check(thread, revision);
    for (VmClass subclass : Instances.subtypesOf(thread, List.of(type))) {
      if (subclass == type || !Hierarchy.upcomingChain(subclass).contains(type)) continue;
      if (revision.isFinal())
        throw new Refusal(className, "it would be final, but " + subclass + " extends it");
      for (VmMethod method : subclass.upcoming().methods())
        Supertypes.checkOverridesNoFinal(thread, method);
    }
  }

  /**
   * Runs the initialisers of added statics, and then changes all classes at once.
   *
   * @param migration null if no live object is concerned. Its handles are left to the caller.
   */
  void commit(@Nullable Migration migration) {
    if (thread.isolate().debugger() instanceof UpperLayers.Debugger agent
        && changes.stream().anyMatch(Redefinition::changesMembers)) agent.expectNewMembers(thread);
    if (!changes.isEmpty()) {
      try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
        Instances.makeRoom(thread, proposals());
      }
    }
    List<Change> early = new ArrayList<>(changes);
    if (migration != null) early.removeIf(change -> migration.defers(change.subject()));
    // That lets the proposed code run, for initialisers only.
    for (Change change : early) change.revision().markVerified();
    while (!changes.isEmpty() || !overlays.isEmpty()) {
      for (Change change : early) {
        className = change.subject().name();
        if (!lagsBehind(change)) continue;
        if (Initialization.isUnderWay(thread, change.subject()))
          throw new Refusal(className, "it would gain statics while it is being initialised");
        Initialization.ensure(thread, change.revision());
      }
      try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
        // An initialiser, or another thread, may have initialised one more of the classes.
        if (early.stream().noneMatch(this::lagsBehind)
            && (migration == null || migration.isClear())) {
          apply(migration);
          return;
        }
      }
      thread.sleep(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  private static boolean changesMembers(Change change) {
    return change.difference().isStructural() || !change.proposal().addedFields().isEmpty();
  }

  private boolean lagsBehind(Change change) {
    return change.revision().fields().length > 0
        && !Initialization.isDone(thread, change.revision())
        && (Initialization.isDone(thread, change.subject())
            || Initialization.isUnderWay(thread, change.subject()));
  }

  private void apply(@Nullable Migration migration) {
    // What may run out of memory comes before the first class changes.
    for (Change change : changes) reserveConstants(change);
    StaleCode stale = new StaleCode();
    if (migration != null) migration.prepare(stale);

    for (Change change : changes) {
      change.revision().markVerified();
      stale.note(change.proposal(), change.difference());
      Revisions.of(change.subject()).accept();
      Agents.of(thread).setUntransformed(thread, change.subject(), change.untransformed());
      if (setsConstants(change))
        Initialization.setConstantValues(
            thread, change.subject().fields(), change.revision().pool());
    }
    List<VmClass> changed = new ArrayList<>(subjects());
    for (Overlay overlay : overlays) {
      stale.note(thread, overlay);
      thread.overlays.add(overlay.revision(), overlay.edited());
      Agents.of(thread).setUntransformed(thread, overlay.subject(), overlay.untransformed());
      changed.add(overlay.subject());
    }
    Revisions.refresh(Instances.subtypesOf(thread, subjects()));
    stale.discard(thread);
    for (VmClass type : thread.classes.known())
      if (type.hasFile() && !type.isRevision() && changed.stream().anyMatch(type::isSubtypeOf))
        ReflectionCaches.clear(thread, type);
    for (VmClass type : subjects()) ReflectionCaches.disableRemoved(thread, type);
    for (Overlay overlay : overlays)
      ReflectionCaches.renewAnnotations(thread, overlay.subject(), overlay.before());
    for (Change change : changes)
      ReflectionCaches.renewAnnotations(thread, change.subject(), change.before());
  }

  /**
   * javac has copied the new values of constants into the code that uses them, and the fields
   * should agree.
   */
  private boolean setsConstants(Change change) {
    return thread.isolate().options().swappable()
        && !change.subject().isOfImage()
        && change.difference().isStructural()
        && Initialization.isDone(thread, change.subject());
  }

  private void reserveConstants(Change change) {
    if (!setsConstants(change)) return;
    ConstantPool pool = change.revision().pool();
    for (VmField field : change.proposal().fields()) Mirrors.of(thread, field.source());
    for (FieldInfo field : change.revision().file().fields()) {
      if (pool.tag(field.constantValueIndex()) == ConstantPool.STRING)
        thread.handle(Strings.intern(thread, pool.string(field.constantValueIndex())));
    }
  }

  @Override
  public void close() {
    for (Change change : changes) Revisions.of(change.subject()).withdraw();
    turn.unlock();
  }
}
