package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;

/**
 * The reference objects whose referents a worker has found unreached. When the trace is complete,
 * their fate is settled in the order that {@code java.lang.ref} prescribes.
 */
public final class References {
  /** As a cutoff: however old they are. */
  public static final long KEEP_SOFT = Long.MIN_VALUE;

  public static final long CLEAR_SOFT = Long.MAX_VALUE;

  private final Metadata heap;
  private final ObjectModel objects;

  /** Soft references that were last used before this time count as weak ones. */
  private final long softCutoff;

  private final IntStack weak = new IntStack();
  private final IntStack finals = new IntStack();
  private final IntStack phantoms = new IntStack();

  References(Metadata heap, long softCutoff) {
    this.heap = heap;
    this.objects = heap.objects;
    this.softCutoff = softCutoff;
  }

  /** Returns false if the referent is to be kept. */
  boolean discover(long referenceObject) {
    if (heap.holdsReferents && softCutoff != CLEAR_SOFT) return false;
    IntStack waiting =
        switch (objects.classOf(referenceObject).shape()) {
          case SOFT_REFERENCE -> hasExpired(referenceObject) ? weak : null;
          // One that awaits its finalizer has a next, and holds on to its referent until then.
          case FINAL_REFERENCE ->
              heap.memory.getInt(referenceObject + objects.referenceFields().next()) == 0
                  ? finals
                  : null;
          case PHANTOM_REFERENCE -> phantoms;
          default -> weak;
        };
    if (waiting != null) waiting.push(Layout.reference(referenceObject));
    return waiting != null;
  }

  private boolean hasExpired(long soft) {
    if (softCutoff == KEEP_SOFT) return false;
    return softCutoff == CLEAR_SOFT
        || heap.memory.getLong(soft + objects.timestampOffset(soft)) < softCutoff;
  }

  /**
   * Completes a trace whose roots have all been visited.
   *
   * @param drain follows references until all that has been reached is scanned
   */
  static void settle(Team<?> team, Runnable drain) {
    Tracer leader = team.leader();
    drain.run();
    boolean revived;
    do {
      revived = false;
      for (Tracer each : team.members()) each.references.clearDead(each.references.weak, leader);
      for (Tracer each : team.members()) revived |= each.references.reviveFinalizable(leader);
      drain.run();
    } while (revived);
    for (Tracer each : team.members()) each.references.clearDead(each.references.phantoms, leader);
  }

  private void clearDead(IntStack waiting, Tracer tracer) {
    while (!waiting.isEmpty()) {
      long referenceObject = Layout.address(waiting.pop());
      long slot = referenceObject + objects.referenceFields().referent();
      if (tracer.isAlive(tracer.load(slot))) {
        tracer.visitAlone(slot);
      } else {
        tracer.store(slot, 0);
        makePending(referenceObject);
      }
    }
  }

  /**
   * Only the referents themselves are reached here, so objects that only reach each other are
   * finalised together. Returns whether there were any.
   */
  private boolean reviveFinalizable(Tracer tracer) {
    boolean any = !finals.isEmpty();
    while (!finals.isEmpty()) {
      long referenceObject = Layout.address(finals.pop());
      long slot = referenceObject + objects.referenceFields().referent();
      if (!tracer.isAlive(tracer.load(slot))) {
        link(referenceObject + objects.referenceFields().next(), Layout.reference(referenceObject));
        makePending(referenceObject);
      }
      tracer.visitAlone(slot);
    }
    return any;
  }

  private void makePending(long referenceObject) {
    link(referenceObject + objects.referenceFields().discovered(), heap.pendingReferences);
    heap.pendingReferences = Layout.reference(referenceObject);
  }

  private void link(long slot, @Ref int referenceObject) {
    heap.memory.putInt(slot, referenceObject);
    heap.memory.markCard(slot);
  }
}
