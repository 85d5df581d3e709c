package dev.belljar.vm.gc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.List;
import java.util.Map;

/**
 * Gives the instances of some classes room for more fields. Each is copied to the end of old space,
 * header and all, and every reference is then pointed at the copy. It follows a full collection, so
 * the young generation is empty.
 *
 * <p>Meanwhile an object that has been copied has its negated size for a class id, and the
 * reference to its copy for a status.
 */
final class Enlarger extends SlotVisitor {
  private final Map<VmClass, ClassLayout> layouts;

  /** By class id; zero where the size stays. */
  private final int[] newSizes;

  private final IntStack moving = new IntStack();
  private long bytesNeeded;

  Enlarger(Spaces spaces, Map<VmClass, ClassLayout> layouts) {
    super(spaces);
    this.layouts = layouts;
    newSizes = new int[spaces.classes.idLimit()];
    layouts.forEach(
        (type, layout) -> {
          if (layout.instanceSize() > type.instanceSize())
            newSizes[type.id()] = layout.instanceSize();
        });
  }

  boolean mustMove(@Ref int object) {
    return newSizes[objects.classId(Layout.address(object))] != 0;
  }

  /** Must be shown every object of the heap. */
  void count(@Ref int object) {
    int size = newSizes[objects.classId(Layout.address(object))];
    bytesNeeded += size;
    if (size != 0) moving.push(object);
  }

  long bytesNeeded() {
    return bytesNeeded;
  }

  void enlarge(Roots roots) {
    IntStack husks = new IntStack();
    long target = spaces.old.claim(bytesNeeded);
    spaces.old.zero(spaces.memory, target, bytesNeeded);
    // From the end, so that the copies keep the order of the objects.
    for (long end = target + bytesNeeded; !moving.isEmpty(); ) {
      int object = moving.pop();
      end = copy(Layout.address(object), end);
      husks.push(object);
    }
    layouts.forEach(
        (type, layout) -> {
          type.setLayout(layout);
          objects.forget(type.id());
        });
    if (bytesNeeded == 0) return;
    visitClassRoots(roots);
    visitRoots(roots);
    roots.updateWeak(this);
    for (Space space : List.of(spaces.frozen, spaces.old)) {
      for (long object = space.start(); object < space.top(); )
        object += update(object, space, object >= target);
    }
    int filler = rootOf(layouts.keySet().iterator().next()).id();
    while (!husks.isEmpty()) fill(Layout.address(husks.pop()), filler);
  }

  /** Returns the address of the copy, which ends where it is told to. */
  private long copy(long object, long end) {
    int classId = objects.classId(object);
    long size = objects.size(object, objects.map(classId), spaces.old.top());
    long copy = end - newSizes[classId];
    for (long offset = 0; offset < size; offset += Long.BYTES)
      UNSAFE.putLong(null, base + copy + offset, UNSAFE.getLong(null, base + object + offset));
    UNSAFE.putInt(null, base + object + Layout.CLASS_ID, (int) -size);
    store(object + Layout.STATUS, copy);
    return copy;
  }

  /** Returns the object's size. */
  private long update(long object, Space space, boolean isCopy) {
    int classId = objects.classId(object);
    if (classId <= 0) return Math.max(-classId, Long.BYTES);
    long map = objects.map(classId);
    long size = objects.size(object, map, space.top());
    if (ObjectModel.needsScan(map)) visitObject(object, map, size);
    if (isCopy) spaces.oldCrossings.record(object, size);
    return size;
  }

  /** Leaves plain objects in the place of one that has moved, so that its space can be walked. */
  private void fill(long husk, int objectClassId) {
    long end = husk - objects.classId(husk);
    CrossingMap crossings =
        spaces.frozen.contains(husk) ? spaces.frozenCrossings : spaces.oldCrossings;
    for (long word = husk; word < end; word += Layout.FIRST_FIELD) {
      UNSAFE.putInt(null, base + word + Layout.CLASS_ID, objectClassId);
      UNSAFE.putInt(null, base + word + Layout.STATUS, 0);
      crossings.record(word, Layout.FIRST_FIELD);
    }
  }

  private static VmClass rootOf(VmClass type) {
    VmClass root = type;
    for (VmClass each = type; each != null; each = each.superclass()) root = each;
    return root;
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    long object = Layout.address(reference);
    boolean hasMoved =
        object >= spaces.frozen.start() && object < spaces.old.top() && objects.classId(object) < 0;
    return hasMoved ? Layout.reference(load(object + Layout.STATUS)) : reference;
  }

  @Override
  void visitSlots(long start, long end) {
    for (long slot = start; slot < end; slot += Layout.REFERENCE_SIZE) {
      int before = UNSAFE.getInt(null, base + slot);
      int after = applyAsInt(before);
      if (after == before) continue;
      UNSAFE.putInt(null, base + slot, after);
      if (spaces.frozen.contains(slot)) spaces.memory.markCard(slot);
    }
  }
}
