package dev.belljar.vm.gc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;

/**
 * The second half of a full collection: slides the live objects of old space to its start, in
 * order, and puts those of the young generation behind them.
 */
final class Compactor extends SlotVisitor {
  private final LiveMap live;
  private final Space target;
  private final long targetStart;
  private final CrossingMap crossings;

  /** Objects below this address stay where they are. */
  private final long firstGap;

  /**
   * @param target old space, or frozen space to add the objects to it
   */
  Compactor(Spaces spaces, LiveMap live, Space target) {
    super(spaces);
    this.live = live;
    this.target = target;
    crossings = spaces.crossingsOf(target);
    long oldStart = spaces.old.start();
    targetStart = target == spaces.old ? oldStart : target.top();
    firstGap =
        targetStart == oldStart ? live.nextDead(live.segments().getFirst(), oldStart) : oldStart;
  }

  void compact(Roots roots) {
    long newTop = live.assignDestinations(targetStart);

    visitFrozenCards();
    visitClassRoots(roots);
    visitRoots(roots);
    roots.updateWeak(reference -> isAlive(Layout.address(reference)) ? applyAsInt(reference) : 0);
    for (LiveMap.Segment segment : live.segments()) {
      long next = segment.start();
      while ((next = live.nextLive(segment, next)) < segment.end()) next = moveRun(segment, next);
    }
    spaces.cards.clean(spaces.old.start(), spaces.old.top());
    target.setTop(newTop);
  }

  private boolean isAlive(long object) {
    return object < firstGap || live.isSet(live.segmentOf(object).bit(object));
  }

  /** Updates and moves a run of live objects with no gap between them. Returns where it ended. */
  private long moveRun(LiveMap.Segment segment, long start) {
    long end = live.nextDead(segment, start);
    long shift = live.destination(start) - start;
    for (long object = start; object < end; ) object += update(object, end, shift);
    if (shift != 0) UNSAFE.copyMemory(null, base + start, null, base + start + shift, end - start);
    return end;
  }

  private long update(long object, long runEnd, long shift) {
    long map = objects.map(UNSAFE.getInt(null, base + object));
    long size = objects.size(object, map, runEnd);
    int form = ObjectModel.form(map);
    if (form == ObjectModel.PLAIN) {
      long slot = object + Layout.FIRST_FIELD;
      for (int bits = ObjectModel.referenceBits(map); bits != 0; bits >>>= 1) {
        if ((bits & 1) != 0) visit(slot);
        slot += Layout.REFERENCE_SIZE;
      }
    } else if (form != ObjectModel.PRIMITIVE_ARRAY) {
      visitObject(object, map, size);
    }
    crossings.record(object + shift, size);
    return size;
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    long object = Layout.address(reference);
    return object < firstGap ? reference : Layout.reference(live.destination(object));
  }

  @Override
  void visitSlots(long start, long end) {
    for (long slot = start; slot < end; slot += Layout.REFERENCE_SIZE) visit(slot);
  }

  private void visit(long slot) {
    long object = load(slot);
    if (object >= firstGap) store(slot, live.destination(object));
  }
}
