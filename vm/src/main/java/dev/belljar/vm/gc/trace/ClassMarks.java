package dev.belljar.vm.gc.trace;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.ClassGraph;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.gc.work.Packet;
import dev.belljar.vm.gc.work.WorkQueue;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of the unloadable classes a marking has yet to find a use for. */
final class ClassMarks {
  private static final int SLOTS_PER_CLASS = 2 * Layout.REFERENCE_SIZE;

  private final Metadata heap;
  private ClassGraph graph;

  /** A bit for each class id. Workers read it without the lock, and then look again. */
  private final long[] doomed;

  private final IntStack untraced = new IntStack();

  ClassMarks(Metadata heap, ClassGraph graph) {
    this.heap = heap;
    this.graph = graph;
    BitSet ids = new BitSet();
    for (VmClass type : graph.unloadable()) ids.set(type.id());
    doomed = ids.toLongArray();
  }

  /** Goes on with a newer graph. What was kept stays so, and so do the classes that are new. */
  void update(@Nullable ClassGraph newer, WorkQueue work) {
    Set<VmClass> still = new HashSet<>(newer == null ? List.of() : newer.unloadable());
    for (VmClass type : graph.unloadable()) if (!still.contains(type)) keep(type.id(), work);
    if (newer != null) graph = newer;
    for (VmClass type : graph.unloadable()) if (!isDoomed(type.id())) untraced.push(type.id());
  }

  private boolean isDoomed(int id) {
    return id >>> 6 < doomed.length && (doomed[id >>> 6] & 1L << id) != 0;
  }

  void visitRoots(Marker marker) {
    // Frozen objects are not scanned, so their classes have to be taken for granted.
    for (VmClass type : graph.unloadable()) {
      if (heap.isFrozen(marker.load(Layout.mirrorSlot(type.id())))) keep(type.id(), marker.work);
    }
    long end = heap.classSlotsEnd();
    long slot = Layout.CLASS_SLOTS;
    while ((slot = heap.cards.next(slot, end, CardTable.ANY_MARK)) < end) {
      for (long next = slot + Memory.CARD_SIZE; slot < next; slot += SLOTS_PER_CLASS) {
        int id = (int) (slot - Layout.CLASS_SLOTS) / SLOTS_PER_CLASS;
        if (!isDoomed(id)) marker.visitSlots(slot, slot + SLOTS_PER_CLASS);
      }
    }
    graph.traceRoots(new Trace(marker));
  }

  /**
   * Any worker may call this. What the class needs is left to {@link #trace}, but for its mirror.
   */
  void keep(int id, WorkQueue work) {
    if (isDoomed(id) && save(id)) {
      work.offer(new Packet.Slots(Layout.mirrorSlot(id), Layout.mirrorSlot(id + 1)));
    }
  }

  private synchronized boolean save(int id) {
    if (!isDoomed(id)) return false;
    doomed[id >>> 6] &= ~(1L << id);
    untraced.push(id);
    return true;
  }

  /** Follows the edges in the host's tables. Returns false if there was no class left to trace. */
  boolean trace(Marker marker) {
    Trace trace = new Trace(marker);
    if (untraced.isEmpty()) graph.traceObjects(trace);
    boolean traced = !untraced.isEmpty();
    while (!untraced.isEmpty()) graph.traceClass(heap.classes.get(untraced.pop()), trace);
    return traced;
  }

  void sweep(Marker marker) {
    graph.sweep(new Trace(marker));
    for (VmClass type : graph.unloadable()) {
      if (!isDoomed(type.id())) continue;
      marker.store(Layout.mirrorSlot(type.id()), 0);
      marker.store(Layout.initializedSlot(type.id()), 0);
      heap.objects.forget(type.id());
      heap.classes.remove(type);
    }
  }

  private final class Trace implements ClassGraph.Trace {
    private final Marker marker;

    Trace(Marker marker) {
      this.marker = marker;
    }

    @Override
    public void keep(VmClass type) {
      ClassMarks.this.keep(type.id(), marker.work);
    }

    @Override
    public void keep(@Ref int object) {
      marker.applyAsInt(object);
    }

    @Override
    public boolean isKept(VmClass type) {
      return !isDoomed(type.id());
    }

    @Override
    public boolean isKept(@Ref int object) {
      return marker.isAlive(Layout.address(object));
    }
  }
}
