package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Safepoints;
import dev.belljar.vm.stack.StackCursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings the guest's objects along with a {@link Redefinition}.
 *
 * <p>Whatever can refuse the swap is decided in the stop in which the classes change, so the guest
 * cannot undo it. The initialisers that live objects need run after that stop, while the other
 * threads are still held. So none of those sees an object that is half done.
 */
final class Migration implements AutoCloseable {
  /** So often the world is stopped in search of a moment when no frame is in the way. */
  private static final int MAX_STOPS = 1000;

  /** A thread that is held may have a lock that another needs, so all are let go now and then. */
  private static final int STOPS_PER_HOLD = 200;

  private final GuestThread thread;
  private final Safepoints safepoints;
  private final List<Revisions.Proposal> proposals;
  private final Hierarchy hierarchy;
  private final NewFields newFields;
  private final List<EnumEdit> enums = new ArrayList<>();
  private final LostEdits lostEdits;
  private final List<Revisions.Proposal> lateStatics = new ArrayList<>();
  private int stops;

  /** The proposals must have been verified. */
  Migration(GuestThread thread, Redefinition redefinition) {
    this.thread = thread;
    safepoints = thread.isolate().safepoints();
    proposals = redefinition.proposals();
    hierarchy = new Hierarchy(thread, redefinition.subjects());
    hierarchy.verifyOthers(redefinition);
    newFields = new NewFields(thread);
    lostEdits = new LostEdits(thread);
    for (Revisions.Proposal proposal : proposals) {
      VmClass type = proposal.revision().subject();
      EnumEdit edit =
          Initialization.isDone(thread, type) && Enums.isEnum(type)
              ? new EnumEdit(thread, type)
              : null;
      if (edit != null) enums.add(edit);
      lostEdits.compare(proposal, edit);
    }
    if (thread.isolate().options().restartable()) lostEdits.refuseAny();
  }

  /**
   * Whether a class's new code must wait until all classes have changed. It could otherwise use a
   * superclass that the objects do not have yet. Added constants are needed at the change itself.
   */
  boolean defers(VmClass type) {
    return !hierarchy.reparented.isEmpty() && !Enums.isEnum(type);
  }

  /**
   * Whether no frame is in the way. Otherwise the threads that are clear stay held, so that only
   * the rest need luck. The world must be stopped.
   *
   * @throws Refusal if a frame stays in the way
   */
  boolean isClear() {
    if (!hierarchy.losesAny() && enums.stream().noneMatch(EnumEdit::removesAny)) return true;
    Refusal obstacle = null;
    List<GuestThread> clear = new ArrayList<>();
    for (GuestThread other : thread.isolate().threads().all()) {
      Refusal found = obstacleIn(other);
      if (found == null) clear.add(other);
      else obstacle = found;
    }
    if (obstacle == null) return true;
    if (++stops == MAX_STOPS) throw obstacle;
    safepoints.hold(thread, stops % STOPS_PER_HOLD == 0 ? List.of() : clear, Attempts.PATIENCE);
    return false;
  }

  private @Nullable Refusal obstacleIn(GuestThread other) {
    StackCursor cursor = new StackCursor(other);
    try (var _ = thread.scope()) {
      for (Position position; (position = cursor.next()) != null; ) {
        Refusal found = hierarchy.obstacleIn(position.method(), cursor.references());
        for (EnumEdit edit : enums)
          if (found == null) found = edit.obstacleIn(position.method(), cursor.references());
        if (found != null) return found;
      }
    }
    return null;
  }

  /** The last step that may refuse. The world must be stopped, and the classes change next. */
  void prepare(StaleCode stale) {
    List<VmClass> subjects = proposals.stream().map(each -> each.revision().subject()).toList();
    Set<VmClass> wanted = new HashSet<>(Instances.subtypesOf(thread, subjects));
    wanted.removeIf(type -> !NewFields.concern(type));
    wanted.addAll(hierarchy.reparented);
    wanted.addAll(lostEdits.withOutdatedObjects());
    wanted.removeIf(type -> Mirrors.existing(thread, type) == 0);
    if (!wanted.isEmpty() || hierarchy.losesAny() || enums.stream().anyMatch(EnumEdit::removesAny))
      thread.isolate().collector().collectFull(thread, Pause.Cause.INSPECTION);

    Holders holders = new Holders(thread);
    hierarchy.checkHolders(holders);
    for (EnumEdit edit : enums) edit.checkHolders(holders);
    Map<VmClass, List<Handle>> objects = Instances.of(thread, wanted);
    objects.forEach(newFields::plan);
    lostEdits.noteObjectsOf(objects.keySet());
    for (Revisions.Proposal proposal : proposals) {
      VmClass type = proposal.revision().subject();
      if (defers(type) && Initialization.isDone(thread, type)) lateStatics.add(proposal);
    }

    Relayout relayout = new Relayout(thread, hierarchy);
    relayout.makeRoom();
    for (Revisions.Proposal proposal : proposals) EnumTables.update(thread, proposal);
    relayout.apply(objects);
    newFields.carryValues();
    stale.noteSupertypes(hierarchy.exchanged, relayout.movedFields());
    boolean hasWork =
        newFields.hasWork() || !lateStatics.isEmpty() || enums.stream().anyMatch(EnumEdit::hasWork);
    safepoints.hold(
        thread, hasWork ? thread.isolate().threads().all() : List.of(), Attempts.PATIENCE);
  }

  /** Follows the change. Returns a sentence for each edit that only a restart would bring in. */
  List<String> complete() {
    Attempts attempts = new Attempts(thread, new LinkedHashMap<>());
    for (VmClass type : hierarchy.reparented) {
      VmClass superclass = Objects.requireNonNull(type.superclass());
      if (Initialization.isDone(thread, type))
        attempts.run(
            superclass, "its initialiser", () -> Initialization.ensure(thread, superclass));
    }
    for (Revisions.Proposal proposal : lateStatics)
      attempts.run(
          proposal.revision(),
          "initialising its new statics",
          () -> NewStatics.initialize(thread, proposal));
    for (EnumEdit edit : enums) attempts.run(edit.type, "remaking its constants", edit::complete);
    newFields.initialize(attempts);
    if (!lateStatics.isEmpty() || enums.stream().anyMatch(EnumEdit::hasWork)) {
      // What was compiled meanwhile may have taken a final static for constant too early.
      try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
        StaleCode.discardOwn(thread);
      }
    }
    close();
    List<String> lost = new ArrayList<>(attempts.failures().values());
    lost.addAll(lostEdits.finish());
    return lost;
  }

  @Override
  public void close() {
    safepoints.hold(thread, List.of(), Duration.ZERO);
  }
}
