package dev.belljar.vm.gc.trace;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.LiveMap;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.space.ObjectStarts;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.recording.Recorder;

/** One worker of a {@link Compaction}. It must visit no slot twice. */
final class Compactor extends SlotVisitor {
  private final LiveMap live;
  private final ObjectStarts.Recorder starts;

  Compactor(Metadata heap, long firstMoving, boolean parallel) {
    super(heap, firstMoving, heap.geometry.heapEnd());
    live = heap.live;
    starts = heap.starts.new Recorder(parallel);
  }

  void updateRoots(Roots roots) {
    visitFrozenCards();
    visitClassRoots(roots);
    visitRoots(roots);
    roots.updateWeak(this);
    flush();
  }

  /** Points the live objects of a stretch at the new places, and records their own. */
  void update(long start, long end, long target) {
    long copy = target;
    for (long object = start; object < end; object = live.nextLive(object, end)) {
      long runEnd = live.nextDead(object, end);
      updateRun(object, runEnd, copy - object);
      copy += runEnd - object;
      object = runEnd;
    }
    flush();
    starts.flush();
  }

  private void updateRun(long start, long end, long shift) {
    for (long object = start; object < end; ) {
      long map = objects.map(UNSAFE.getInt(null, base + object));
      long size = objects.size(object, map, end);
      if (ObjectModel.form(map) == ObjectModel.PLAIN) {
        visitFields(object, ObjectModel.referenceBits(map));
      } else if (ObjectModel.form(map) != ObjectModel.PRIMITIVE_ARRAY) {
        visitObject(object);
      }
      starts.record(object + shift);
      object += size;
    }
  }

  void move(long start, long end, long target) {
    long copy = target;
    for (long object = start; object < end; object = live.nextLive(object, end)) {
      long size = live.nextDead(object, end) - object;
      if (copy != object) UNSAFE.copyMemory(null, base + object, null, base + copy, size);
      copy += size;
      object += size;
    }
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    long object = Layout.address(reference);
    return isInRange(object) ? live.destination(object) : reference;
  }

  @Override
  void visitBatch(int count) {
    for (int i = 0; i < count; i++) {
      long pointer = base + batch[i];
      UNSAFE.putInt(null, pointer, applyAsInt(UNSAFE.getInt(null, pointer)));
    }
  }
}
