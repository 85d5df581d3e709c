package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.ClassGraph;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.memory.Layout;
import org.jspecify.annotations.Nullable;

/** Finds all that is reachable, clears the references to the rest, and unloads its classes. */
public final class Marking {
  final Metadata heap;
  final long end;
  final long softCutoff;
  final @Nullable ClassMarks classes;
  private final Team<Marker> team;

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
    team.gang.checkIsolate();
    return false;
  }
}
