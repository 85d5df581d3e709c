package dev.belljar.vm.gc.trace;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.gc.space.LiveMap;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import org.jspecify.annotations.Nullable;

/** One worker of a {@link Marking}. It records what it reaches in the {@link LiveMap}. */
final class Marker extends Tracer {
  private final Marking marking;
  private final LiveMap live;
  private final @Nullable ClassMarks classes;

  /** Also bounds the work: forged objects that overlap could make it the square of the heap. */
  long markedBytes;

  Marker(Marking marking, Team<?> team, int worker) {
    super(marking.heap, marking.heap.frozenEnd(), marking.end, team, worker, marking.softCutoff);
    this.marking = marking;
    live = heap.live;
    classes = marking.classes;
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    if (isInRange(Layout.address(reference))) reach(Layout.address(reference));
    return reference;
  }

  @Override
  boolean isAlive(long object) {
    return !isInRange(object) || live.isMarked(object);
  }

  @Override
  void visitAlone(long slot) {
    applyAsInt(UNSAFE.getInt(null, base + slot));
  }

  @Override
  void visitBatch(int count) {
    long sum = 0;
    int unmarked = 0;
    for (int i = 0; i < count; i++) {
      long object = load(batch[i]);
      if (isAlive(object)) continue;
      sum += UNSAFE.getInt(null, base + object);
      batch[unmarked++] = object;
    }
    touched += sum;
    while (unmarked > 0) reach(batch[--unmarked]);
  }

  private void reach(long object) {
    if (live.isMarked(object)) return;
    int classId = UNSAFE.getInt(null, base + object);
    long map = objects.map(classId);
    long size = objects.size(object, map, high);
    if (!live.mark(object, size, parallel)) return;
    if ((markedBytes += size) > high - low) {
      throw ObjectModel.corrupt(object, "overlaps other objects");
    }
    if (classes != null) keepClasses(object, classId, map);
    if (ObjectModel.needsScan(map)) work.push(Layout.reference(object));
  }

  void keepClasses(long object, int classId, long map) {
    if (classes == null) return;
    classes.keep(classId, work);
    if (ObjectModel.form(map) == ObjectModel.MIRROR) {
      classes.keep(UNSAFE.getInt(null, base + object + Layout.MIRRORED_CLASS_ID), work);
    }
  }

  @Override
  void scanSome() {
    for (int i = 0; i < STRIDE; i++) {
      if (work.isEmpty()) flush();
      if (work.isEmpty()) return;
      visitObject(Layout.address(work.pop()));
    }
  }

  @Override
  boolean mustStop() {
    return marking.mustStop();
  }
}
