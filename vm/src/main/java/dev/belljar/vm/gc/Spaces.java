package dev.belljar.vm.gc;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;

/**
 * The spaces of one heap, and the tables that describe them.
 *
 * <p>Invariant: what the other spaces hold and what eden may hold never add up to more than the
 * maximum heap size. Old space has reserved that much, so all survivors always fit into it.
 */
final class Spaces {
  final Memory memory;
  final Geometry geometry;
  final ClassTable classes;
  final ObjectModel objects;
  final CardTable cards;

  /** Never moves and is never collected. Only its marked cards can point out of it. */
  final Space frozen;

  final Space old;
  final Space eden;
  final CrossingMap frozenCrossings;
  CrossingMap oldCrossings;

  /** Holds the objects that survived the last minor collection. */
  Space survivors;

  /** Empty between collections. */
  Space spareSurvivors;

  /** References that the guest has yet to enqueue, linked through {@code discovered}. A root. */
  volatile @Ref int pendingReferences;

  Spaces(Memory memory, Geometry geometry, ClassTable classes, HeapImage image) {
    this.memory = memory;
    this.geometry = geometry;
    this.classes = classes;
    objects = new ObjectModel(memory, classes);
    cards = new CardTable(memory.cards());
    frozen = new Space(Geometry.HEAP_START, geometry.youngStart());
    frozen.setTop(image.frozenTop);
    frozenCrossings = new CrossingMap(frozen.start(), image.crossings);
    old = new Space(image.end(), geometry.youngStart());
    oldCrossings = new CrossingMap(old.start(), new int[0]);
    eden = new Space(geometry.edenStart(), geometry.edenStart());
    survivors = new Space(geometry.youngStart(), geometry.edenStart());
    spareSurvivors = new Space(geometry.edenEnd(), geometry.youngEnd());
    pendingReferences = image.pendingReferences;
  }

  /** The two spaces share no card and no page. */
  static long oldStartAfter(long frozenTop) {
    return Geometry.pageAligned(frozenTop + Geometry.PAGE - 1);
  }

  /** Starts an empty old space behind frozen space, which has just taken over every object. */
  void restartOldSpace() {
    long start = oldStartAfter(frozen.top());
    memory.fill(frozen.top(), start - frozen.top(), (byte) 0);
    cards.clean(frozen.start(), start);
    old.reset(start, old.end());
    oldCrossings = new CrossingMap(start, new int[0]);
  }

  CrossingMap crossingsOf(Space space) {
    return space == frozen ? frozenCrossings : oldCrossings;
  }

  /** The bytes in frozen and old space. */
  long tenured() {
    return old.top() - Geometry.HEAP_START;
  }

  /** The bytes that eden and new large objects may share. */
  long room() {
    return geometry.maxHeap() - tenured() - survivors.used();
  }

  void swapSurvivors() {
    Space emptied = survivors;
    emptied.clear();
    survivors = spareSurvivors;
    spareSurvivors = emptied;
  }

  /** The address after the last class slot in use. */
  long classSlotsEnd() {
    return Layout.mirrorSlot(Math.min(classes.idLimit(), Layout.MAX_CLASSES));
  }
}
