package dev.belljar.vm.gc;

import dev.belljar.vm.memory.Layout;
import org.jspecify.annotations.Nullable;

/**
 * A pass that finds the live objects, and settles the fate of the reference objects among them in
 * the order that {@code java.lang.ref} prescribes.
 */
abstract class Tracer extends SlotVisitor {
  /** As a cutoff: however old they are. */
  static final long KEEP_SOFT_REFERENCES = Long.MIN_VALUE;

  static final long CLEAR_SOFT_REFERENCES = Long.MAX_VALUE;

  /** Soft references that were last used before this time count as weak ones. */
  private final long softCutoff;

  private final IntStack weak = new IntStack();
  private final IntStack finals = new IntStack();
  private final IntStack phantoms = new IntStack();

  Tracer(Spaces spaces, long softCutoff) {
    super(spaces);
    this.softCutoff = softCutoff;
  }

  /** Follows references until every object that has been reached is scanned. */
  abstract void drain();

  /** Whether the trace has reached the object, or takes it for granted. */
  abstract boolean isAlive(long object);

  @Override
  final void visitReferent(long referenceObject, long slot) {
    IntStack waiting = isAlive(load(slot)) ? null : waitingListFor(referenceObject);
    if (waiting == null) visitSlot(slot);
    else waiting.push(Layout.reference(referenceObject));
  }

  /** Null if the referent is to be kept. */
  private @Nullable IntStack waitingListFor(long referenceObject) {
    return switch (objects.classOf(referenceObject).shape()) {
      case SOFT_REFERENCE -> hasExpired(referenceObject) ? weak : null;
      // One that awaits its finalizer has a next, and holds on to its referent until then.
      case FINAL_REFERENCE ->
          load(referenceObject + objects.referenceFields().next()) == 0 ? finals : null;
      case PHANTOM_REFERENCE -> phantoms;
      default -> weak;
    };
  }

  private boolean hasExpired(long soft) {
    if (softCutoff == KEEP_SOFT_REFERENCES) return false;
    return softCutoff == CLEAR_SOFT_REFERENCES
        || spaces.memory.getLong(soft + objects.timestampOffset(soft)) < softCutoff;
  }

  /** Completes the trace once all roots have been visited. */
  final void finishTrace() {
    drain();
    do {
      clearDead(weak);
      reviveFinalizable();
      drain();
    } while (!weak.isEmpty() || !finals.isEmpty());
    clearDead(phantoms);
  }

  private void clearDead(IntStack waiting) {
    while (!waiting.isEmpty()) {
      long referenceObject = Layout.address(waiting.pop());
      long slot = referenceObject + objects.referenceFields().referent();
      if (isAlive(load(slot))) {
        visitSlot(slot);
      } else {
        store(slot, 0);
        makePending(referenceObject);
      }
    }
  }

  /**
   * Nothing is scanned in between, so objects that only reach each other are finalised together.
   */
  private void reviveFinalizable() {
    while (!finals.isEmpty()) {
      long referenceObject = Layout.address(finals.pop());
      long slot = referenceObject + objects.referenceFields().referent();
      if (!isAlive(load(slot))) {
        long next = referenceObject + objects.referenceFields().next();
        spaces.memory.putReference(next, Layout.reference(referenceObject));
        makePending(referenceObject);
      }
      visitSlot(slot);
    }
  }

  private void makePending(long referenceObject) {
    long link = referenceObject + objects.referenceFields().discovered();
    spaces.memory.putReference(link, spaces.pendingReferences);
    spaces.pendingReferences = Layout.reference(referenceObject);
  }

  private void visitSlot(long slot) {
    visitSlots(slot, slot + Layout.REFERENCE_SIZE);
  }
}
