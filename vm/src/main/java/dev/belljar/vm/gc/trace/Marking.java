package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.ClassGraph;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds all that is reachable, clears the references to the rest, and unloads its classes. Between
 * {@link #visitRoots} and {@link #finish} the guest may run, if the plan tells the marking what the
 * guest has changed.
 */
public final class Marking {
  final Metadata heap;
  final long end;
  final long softCutoff;
  final @Nullable ClassMarks classes;
  private final Team<Marker> team;

  /** Null in a pause. */
  private @Nullable BooleanSupplier timeIsUp;

  /**
   * @param end objects from here on are taken for granted
   */
  public Marking(Metadata heap, Gang gang, long end, long softCutoff, Roots roots) {
    this.heap = heap;
    this.end = end;
    this.softCutoff = softCutoff;
    ClassGraph graph = roots.classGraph();
    classes = graph == null ? null : new ClassMarks(heap, graph);
    team = new Team<>(gang, this::recruit);
  }

  private Marker recruit(int worker) {
    return new Marker(this, team, worker);
  }

  /** Marks the objects that the roots refer to. */
  public void visitRoots(Roots roots) {
    Marker leader = team.leader();
    if (classes == null) leader.visitClassRoots(roots);
    else classes.visitRoots(leader);
    leader.visitFrozenCards();
    leader.visitRoots(roots);
    leader.flush();
  }

  /** As {@link #visitRoots}, when the guest may have defined classes since the marking began. */
  public void revisitRoots(Roots roots) {
    if (classes != null) classes.update(roots.classGraph(), team.leader().work);
    visitRoots(roots);
  }

  /** Takes young objects for roots. Nothing is left to do about them, so they may move. */
  public void visitYoung(Span span) {
    Marker leader = team.leader();
    CardScanner scanner =
        new CardScanner(
            heap, leader.low, leader.high, (_, target) -> shade(Layout.reference(target)));
    heap.forEachObject(
        span,
        object -> {
          int classId = heap.objects.classId(object);
          leader.keepClasses(object, classId, heap.objects.map(classId));
          scanner.visitObject(object);
        });
    scanner.flush();
  }

  /** Marks an object, and leaves it to be scanned. */
  public void shade(@Ref int object) {
    team.leader().applyAsInt(object);
  }

  /** Scans again the marked objects of some cards, which it takes out of the set. */
  public void revisit(BitSet cards, BooleanSupplier until) {
    Marker leader = team.leader();
    leader.searchFrom(heap.frozenEnd());
    for (int card = 0, count = 1; (card = cards.nextSetBit(card)) >= 0; count++) {
      cards.clear(card);
      leader.visitCard(CardTable.address(card), true);
      if (count % Tracer.STRIDE == 0 && until.getAsBoolean()) break;
    }
    leader.flush();
  }

  /** Marks while the guest runs. Returns whether all that has been reached is scanned. */
  public boolean proceed(BooleanSupplier until) {
    timeIsUp = until;
    team.drain();
    timeIsUp = null;
    return !team.hasWork();
  }

  public long markedBytes() {
    long bytes = 0;
    for (Marker each : team.members()) bytes += each.markedBytes;
    return bytes;
  }

  /** Marks the rest, and has the roots forget what has died. */
  public void finish(Roots roots) {
    Marker leader = team.leader();
    References.settle(team, this::drain);
    if (classes != null) classes.sweep(leader);
    roots.updateWeak(reference -> leader.isAlive(Layout.address(reference)) ? reference : 0);
  }

  private void drain() {
    do team.drain();
    while ((classes != null && classes.trace(team.leader())) || team.hasWork());
  }

  boolean mustStop() {
    if (timeIsUp != null) return timeIsUp.getAsBoolean();
    team.gang.checkIsolate();
    return false;
  }
}
