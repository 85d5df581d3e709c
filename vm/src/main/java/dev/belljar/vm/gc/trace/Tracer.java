package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.gc.work.Packet;
import dev.belljar.vm.gc.work.WorkQueue;
import dev.belljar.vm.memory.Layout;

/** One worker of a pass that finds the live objects. */
abstract class Tracer extends SlotVisitor {
  /** So many objects are scanned between two looks at the other workers. */
  static final int STRIDE = 128;

  /** A longer run of slots is divided, so that the stack stays short and workers can share it. */
  private static final long PIECE = 2048 * Layout.REFERENCE_SIZE;

  final WorkQueue work;
  final References references;
  final Gang gang;
  final boolean parallel;

  /** Keeps the host from dropping the loads that stand in for prefetches. */
  long touched;

  Tracer(Metadata heap, long low, long high, Team<?> team, int worker, long softCutoff) {
    super(heap, low, high);
    work = new WorkQueue(team.queues, worker);
    references = new References(heap, softCutoff);
    gang = team.gang;
    parallel = gang.isParallel();
  }

  /** Scans about {@link #STRIDE} objects from the stack, or all that there are. */
  abstract void scanSome();

  /** Whether the trace has reached the object, or takes it for granted. */
  abstract boolean isAlive(long object);

  /** Reaches the target of a slot at once, and scans nothing. */
  abstract void visitAlone(long slot);

  /** Whether to leave the rest of the work for later. */
  boolean mustStop() {
    return false;
  }

  @Override
  final void visitReferent(long referenceObject, long slot) {
    if (isAlive(load(slot)) || !references.discover(referenceObject)) visitSlot(slot);
  }

  @Override
  final void visitElements(long start, long end) {
    long kept = end;
    while (kept - start > PIECE) {
      long middle = start + ((kept - start) / 2 & -Layout.REFERENCE_SIZE);
      work.offer(new Packet.Slots(middle, kept));
      kept = middle;
    }
    visitSlots(start, kept);
  }

  /** Follows references until the worker's own stack is empty. Returns false if it must stop. */
  final boolean drainOwn() {
    while (true) {
      if (work.isEmpty()) flush();
      if (mustStop()) {
        flush();
        work.shareAll();
        return false;
      }
      if (work.isEmpty()) return true;
      scanSome();
      if (parallel) work.shareIfWanted();
    }
  }

  /** Follows references, its own and then the other workers', until none is left. */
  final void drain() {
    while (drainOwn()) {
      // A switch on the type would link a call site, which takes longer than a small collection.
      Packet packet = work.take();
      if (packet == null) return;
      if (packet instanceof Packet.Slots slots) visitElements(slots.start(), slots.end());
      else for (int object : ((Packet.Unscanned) packet).objects()) work.push(object);
    }
  }
}
