package dev.belljar.vm.gc.trace;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * Gives the instances of some classes room for more fields. Each is copied to a new place in old
 * space, header and all, and every reference is then pointed at the copy. It follows a full
 * collection, so the young generation is empty.
 *
 * <p>Meanwhile an object that has been copied has {@link #MOVED} for a class id, and the reference
 * to its copy for a status.
 */
public final class Enlarger extends SlotVisitor {
  private static final int MOVED = -1;

  private final Map<VmClass, ClassLayout> layouts;

  /** By class id; zero where the size stays. */
  private final int[] newSizes;

  private final IntStack moving = new IntStack();
  private final IntStack places = new IntStack();
  private long bytesNeeded;

  public Enlarger(Metadata heap, Map<VmClass, ClassLayout> layouts) {
    super(heap, Geometry.HEAP_START, heap.geometry.heapEnd());
    this.layouts = layouts;
    newSizes = new int[layouts.keySet().stream().mapToInt(VmClass::id).max().orElse(0) + 1];
    layouts.forEach(
        (type, layout) -> {
          if (layout.instanceSize() > type.instanceSize())
            newSizes[type.id()] = layout.instanceSize();
        });
  }

  private int newSize(long object) {
    int classId = objects.classId(object);
    return classId < newSizes.length ? newSizes[classId] : 0;
  }

  public boolean mustMove(long object) {
    return newSize(object) != 0;
  }

  /** Must be shown every object of the heap. */
  public void count(long object) {
    bytesNeeded += newSize(object);
    if (mustMove(object)) moving.push(Layout.reference(object));
  }

  public long bytesNeeded() {
    return bytesNeeded;
  }

  /**
   * Returns false if there is no place for some copy. Those that were taken are then mere gaps.
   *
   * @param oldSpace gives the address of so many zeroed bytes, or zero
   */
  public boolean findPlaces(LongUnaryOperator oldSpace) {
    for (int i = 0; i < moving.size(); i++) {
      long place = oldSpace.applyAsLong(newSize(Layout.address(moving.get(i))));
      if (place == 0) return false;
      places.push(Layout.reference(place));
    }
    return true;
  }

  /**
   * @param spans all that there are, with the new places
   */
  public void enlarge(Roots roots, List<Span> spans) {
    for (int i = 0; i < moving.size(); i++) {
      move(Layout.address(moving.get(i)), Layout.address(places.get(i)));
    }
    layouts.forEach(
        (type, layout) -> {
          type.setLayout(layout);
          objects.forget(type.id());
        });
    if (moving.isEmpty()) return;

    roots.updateClassOwners(this);
    visitSlots(Layout.CLASS_SLOTS, heap.classSlotsEnd());
    visitRoots(roots);
    roots.updateWeak(this);
    for (Span span : spans) heap.forEachObject(span, this::visitObject);
    flush();
  }

  private void move(long object, long copy) {
    heap.memory.copy(object, copy, heap.classes.get(objects.classId(object)).instanceSize());
    UNSAFE.putInt(null, base + object + Layout.CLASS_ID, MOVED);
    store(object + Layout.STATUS, copy);
    heap.starts.remove(object);
    heap.starts.add(copy);
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    long object = Layout.address(reference);
    boolean hasMoved = isInRange(object) && UNSAFE.getInt(null, base + object) == MOVED;
    return hasMoved ? UNSAFE.getInt(null, base + object + Layout.STATUS) : reference;
  }

  @Override
  void visitBatch(int count) {
    for (int i = 0; i < count; i++) {
      int before = UNSAFE.getInt(null, base + batch[i]);
      int after = applyAsInt(before);
      if (after == before) continue;
      UNSAFE.putInt(null, base + batch[i], after);
      heap.memory.markCard(batch[i]);
    }
  }
}
