package dev.belljar.vm.gc;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.List;

/** Which of the unloadable classes a full collection has yet to find a use for. */
final class ClassMarks implements ClassGraph.Trace {
  private final Spaces spaces;
  private final Marker marker;
  private final ClassGraph graph;
  private final List<VmClass> unloadable;
  private final IntStack untraced = new IntStack();

  /** By class id. */
  private final boolean[] doomed;

  ClassMarks(Spaces spaces, Marker marker, ClassGraph graph) {
    this.spaces = spaces;
    this.marker = marker;
    this.graph = graph;
    unloadable = graph.unloadable();
    doomed = new boolean[spaces.classes.idLimit()];
    for (VmClass type : unloadable) doomed[type.id()] = true;
  }

  void traceRoots() {
    // Frozen objects are not scanned, so their classes have to be taken for granted.
    for (VmClass type : unloadable) {
      if (spaces.frozen.contains(marker.load(Layout.mirrorSlot(type.id())))) keep(type);
    }
    for (int id = 0; id < doomed.length; id++) if (!doomed[id]) visitSlotsOf(id);
    graph.traceRoots(this);
  }

  void keepClass(int id) {
    if (id < 0 || id >= doomed.length || !doomed[id]) return;
    doomed[id] = false;
    untraced.push(id);
  }

  /** Returns false if there was nothing left to trace. */
  boolean trace() {
    if (untraced.isEmpty()) graph.traceObjects(this);
    boolean traced = !untraced.isEmpty();
    while (!untraced.isEmpty()) {
      int id = untraced.pop();
      visitSlotsOf(id);
      graph.traceClass(spaces.classes.get(id), this);
    }
    return traced;
  }

  private void visitSlotsOf(int id) {
    marker.visitSlots(Layout.mirrorSlot(id), Layout.mirrorSlot(id + 1));
  }

  void sweep() {
    graph.sweep(this);
    for (VmClass type : unloadable) {
      if (isKept(type)) continue;
      marker.store(Layout.mirrorSlot(type.id()), 0);
      marker.store(Layout.initializedSlot(type.id()), 0);
      spaces.objects.forget(type.id());
      spaces.classes.remove(type);
    }
  }

  @Override
  public void keep(VmClass type) {
    keepClass(type.id());
  }

  @Override
  public void keep(@Ref int object) {
    marker.applyAsInt(object);
  }

  @Override
  public boolean isKept(VmClass type) {
    return type.id() >= doomed.length || !doomed[type.id()];
  }

  @Override
  public boolean isKept(@Ref int object) {
    return marker.isAlive(Layout.address(object));
  }
}
