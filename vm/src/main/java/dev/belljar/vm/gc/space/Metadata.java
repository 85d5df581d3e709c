package dev.belljar.vm.gc.space;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.memory.Ref;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/** What every plan knows about a heap, whatever its spaces are. */
public final class Metadata {
  /** Below this size, a huge page for each table would make a guest much larger. */
  private static final long LARGE_HEAP = 128 * Geometry.MEBIBYTE;

  public final Memory memory;
  public final Geometry geometry;
  public final ClassTable classes;
  public final ObjectModel objects;
  public final CardTable cards;
  public final ObjectStarts starts;
  public final LiveMap live;

  /** References that the guest has yet to enqueue, linked through {@code discovered}. A root. */
  public volatile @Ref int pendingReferences;

  /** Whether referents count as strongly reachable. */
  public boolean holdsReferents;

  /** Frozen space never moves and is never collected. Only its marked cards can point out of it. */
  private long frozenEnd;

  private boolean hasHugeTables;

  public Metadata(Memory memory, Geometry geometry, ClassTable classes, HeapImage image) {
    this.memory = memory;
    this.geometry = geometry;
    this.classes = classes;
    objects = new ObjectModel(memory, classes, memory.tables());
    cards = new CardTable(memory.cards());
    SideTable startTable =
        new SideTable(memory.tables() + ObjectModel.TABLE_SIZE, ObjectStarts.SHIFT);
    live = new LiveMap(startTable, geometry.heapEnd());
    starts = new ObjectStarts(startTable, live, image);
    frozenEnd = image.end();
    pendingReferences = image.pendingReferences();
  }

  /** Where the spaces of the plan begin. */
  public long frozenEnd() {
    return frozenEnd;
  }

  public boolean isFrozen(long address) {
    return address >= Geometry.HEAP_START && address < frozenEnd;
  }

  public Span frozenSpan() {
    return new Span(Geometry.HEAP_START, frozenEnd, false);
  }

  /** The address after the last class slot in use. */
  public long classSlotsEnd() {
    return Layout.mirrorSlot(Math.min(classes.idLimit(), Layout.MAX_CLASSES));
  }

  /** Lists the dirty cards of the class slots and of frozen space, which stay remembered. */
  public IntStack takeDirtyRootCards() {
    IntStack dirty = new IntStack();
    cards.takeDirty(Layout.CLASS_SLOTS, classSlotsEnd(), CardTable.REMEMBERED, dirty);
    cards.takeDirty(Geometry.HEAP_START, frozenEnd, CardTable.REMEMBERED, dirty);
    return dirty;
  }

  /** Stops at the first object that passes the test. */
  public boolean findObject(Span span, LongPredicate test) {
    if (!span.young()) return starts.find(span.start(), span.end(), test);
    for (long object = span.start(); object < span.end(); ) {
      int classId = objects.classId(object);
      // The unused ends of buffers are zero, which is no class's id.
      long size =
          classId == 0 ? Long.BYTES : objects.size(object, objects.map(classId), span.end());
      if (classId != 0 && test.test(object)) return true;
      object += size;
    }
    return false;
  }

  public void forEachObject(Span span, LongConsumer action) {
    findObject(
        span,
        object -> {
          action.accept(object);
          return false;
        });
  }

  /** The tables are read at random, so those of a large heap are worth huge pages. */
  public void adaptTables(long usedBytes) {
    if (hasHugeTables || usedBytes < LARGE_HEAP) return;
    hasHugeTables = true;
    live.preferHugePages(geometry.heapEnd());
    starts.preferHugePages(geometry.heapEnd());
  }

  /** Extends frozen space to the top, below which all objects now lie, and zeroes the rest. */
  public HeapImage freeze(long top, long[] rawAllocations) {
    frozenEnd = HeapImage.endAfter(top);
    long released = Pages.roundUp(frozenEnd);
    memory.fill(top, released - top, (byte) 0);
    memory.release(released, Pages.roundUp(geometry.heapEnd()));
    cards.clean(0, geometry.heapEnd());
    return new HeapImage(top, pendingReferences, starts.freeze(frozenEnd), rawAllocations);
  }
}
