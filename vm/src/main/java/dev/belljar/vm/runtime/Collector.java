package dev.belljar.vm.runtime;

import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Ref;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/** Runs an isolate's collections: stops its threads and shows the heap their roots. */
public final class Collector implements Roots {
  private final Isolate isolate;

  Collector(Isolate isolate) {
    this.isolate = isolate;
  }

  /** The slow path, for when the thread's buffer is used up. */
  @Ref
  int allocate(GuestThread thread, int classId, long size) {
    Heap heap = isolate.heap();
    int object = heap.tryAllocate(thread, classId, size);
    if (object != 0) return object;
    try (var _ = isolate.safepoints().stopOthers(thread)) {
      object =
          heap.tryAllocate(thread, classId, size); // Another thread may have collected meanwhile.
      if (object == 0) object = heap.collectAndAllocate(this, thread, classId, size);
    }
    if (object != 0) return object;
    int error = isolate.global(Global.OUT_OF_MEMORY_ERROR);
    if (error != 0) throw thread.raise(error);
    isolate.kill("the heap is too small to boot the JDK");
    throw new IsolateEndedError();
  }

  public void collectFull(GuestThread thread) {
    try (var _ = isolate.safepoints().stopOthers(thread)) {
      isolate.heap().collectFull(this);
    }
  }

  @Override
  public void forEachMutator(Consumer<Mutator> action) {
    isolate.threads().all().forEach(action);
  }

  @Override
  public void updateStrong(IntUnaryOperator update) {
    for (GuestThread thread : isolate.threads().all()) thread.updateRoots(update);
    isolate.updateGlobals(update);
    isolate.loaders().updateReferences(update);
    isolate.modules().updateReferences(update);
  }

  @Override
  public void updateWeak(IntUnaryOperator update) {
    isolate.interned().updateReferences(update);
    isolate.monitors().updateReferences(update);
  }
}
