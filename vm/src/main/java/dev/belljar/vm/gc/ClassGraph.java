package dev.belljar.vm.gc;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Ref;
import java.util.List;

/**
 * The part of the object graph that runs through the host's tables of classes, for one full
 * collection. The collector knows only that an object keeps its class loaded, and that a class and
 * its mirror keep each other.
 */
public interface ClassGraph {
  /** What the collector has found so far, and the way to add to it. */
  interface Trace {
    void keep(VmClass type);

    void keep(@Ref int object);

    boolean isKept(VmClass type);

    boolean isKept(@Ref int object);
  }

  /** The classes that die unless something keeps them. All others are roots. */
  List<VmClass> unloadable();

  /** Keeps what the roots need. Called once. */
  void traceRoots(Trace trace);

  /** Keeps what an unloadable class needs. Called once for each that is kept. */
  void traceClass(VmClass type, Trace trace);

  /** Keeps what the kept objects need. Called until it adds nothing. */
  void traceObjects(Trace trace);

  /** Forgets all that was not kept. No object has moved yet. */
  void sweep(Trace trace);
}
