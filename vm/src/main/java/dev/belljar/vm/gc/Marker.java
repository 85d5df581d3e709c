package dev.belljar.vm.gc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The first half of a full collection: records every reachable object in a {@link LiveMap}. */
final class Marker extends Tracer {
  /** A longer run of slots is scanned in pieces, so that the stack stays short. */
  private static final int PIECE = 1024 * Layout.REFERENCE_SIZE;

  private final LiveMap live;
  private final long frozenStart;
  private final long oldStart;
  private final IntStack unscanned = new IntStack();
  private final Deque<Slots> postponed = new ArrayDeque<>();

  private @Nullable ClassMarks classMarks;

  /** Bounds the work: forged objects that overlap could make it the square of the heap's size. */
  private long unmarkedBytes;

  private record Slots(long start, long end) {}

  Marker(Spaces spaces, long softCutoff) {
    super(spaces, softCutoff);
    live = new LiveMap(spaces);
    frozenStart = spaces.frozen.start();
    oldStart = spaces.old.start();
    unmarkedBytes = spaces.old.used() + spaces.survivors.used() + spaces.eden.used();
  }

  LiveMap mark(Roots roots) {
    ClassGraph graph = roots.classGraph();
    classMarks = graph == null ? null : new ClassMarks(spaces, this, graph);
    if (classMarks == null) visitClassRoots(roots);
    else classMarks.traceRoots();
    visitFrozenCards();
    visitRoots(roots);
    finishTrace();
    if (classMarks != null) classMarks.sweep();
    return live;
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    if (reference != 0) reach(Layout.address(reference));
    return reference;
  }

  @Override
  boolean isAlive(long object) {
    return object < oldStart || live.isSet(live.segmentOf(object).bit(object));
  }

  @Override
  void visitSlots(long start, long end) {
    long pieceEnd = Math.min(end, start + PIECE);
    if (pieceEnd < end) postponed.push(new Slots(pieceEnd, end));
    for (long slot = start; slot < pieceEnd; slot += Layout.REFERENCE_SIZE) visit(slot);
  }

  private void visit(long slot) {
    int reference = UNSAFE.getInt(null, base + slot);
    if (reference != 0) reach(Layout.address(reference));
  }

  private void reach(long object) {
    if (object < oldStart) {
      if (object < frozenStart) throw ObjectModel.corrupt(object, "lies outside the heap");
      return;
    }
    LiveMap.Segment segment = live.segmentOf(object);
    long bit = segment.bit(object);
    if (live.isSet(bit)) return;
    int classId = UNSAFE.getInt(null, base + object);
    long map = objects.map(classId);
    if (classMarks != null) classMarks.keepClass(classId);
    long size = objects.size(object, map, segment.end());
    if ((unmarkedBytes -= size) < 0) throw ObjectModel.corrupt(object, "overlaps other objects");
    live.set(bit, size >>> Layout.WORD_SHIFT);
    if (ObjectModel.needsScan(map)) unscanned.push(Layout.reference(object));
  }

  @Override
  void drain() {
    while (true) {
      while (!unscanned.isEmpty()) scan(Layout.address(unscanned.pop()));
      Slots rest = postponed.poll();
      if (rest != null) visitSlots(rest.start, rest.end);
      else if ((classMarks == null || !classMarks.trace()) && unscanned.isEmpty()) return;
    }
  }

  private void scan(long object) {
    long map = objects.map(UNSAFE.getInt(null, base + object));
    if (ObjectModel.form(map) == ObjectModel.PLAIN) {
      long slot = object + Layout.FIRST_FIELD;
      for (int bits = ObjectModel.referenceBits(map); bits != 0; bits >>>= 1) {
        if ((bits & 1) != 0) visit(slot);
        slot += Layout.REFERENCE_SIZE;
      }
    } else {
      if (classMarks != null && ObjectModel.form(map) == ObjectModel.MIRROR) {
        classMarks.keepClass(UNSAFE.getInt(null, base + object + Layout.MIRRORED_CLASS_ID));
      }
      visitObject(object, map, objects.size(object, map, live.segmentOf(object).end()));
    }
  }
}
