package dev.belljar.vm.gc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.memory.Status;

/**
 * One minor collection. Copies the live objects of eden and one survivor space into the other, or
 * into old space, and scans the copies in the order they were made (Cheney's algorithm).
 *
 * <p>An object that has been copied has {@link #FORWARDED} for a class id, and the reference to its
 * copy for a status.
 */
final class Scavenger extends Tracer {
  private static final int FORWARDED = -1;

  /** Up to this size a loop is quicker than a call of the host's copy routine. */
  private static final int SHORT_COPY = 96;

  private final int tenuringThreshold;
  private final long[] bytesByAge = new long[Status.MAX_AGE + 1];
  private final CardTable cards;
  private final CrossingMap crossings;
  private final long youngStart;

  // Eden lies between the survivor spaces, so what is collected is one range.
  private final long fromStart;
  private final long fromEnd;

  private final long survivorStart;
  private final long survivorEnd;
  private long survivorTop;
  private long survivorScan;

  private final long promotedStart;
  private long oldTop;
  private long oldScan;

  Scavenger(Spaces spaces, int tenuringThreshold, long survivorCapacity) {
    super(spaces, KEEP_SOFT_REFERENCES);
    this.tenuringThreshold = tenuringThreshold;
    cards = spaces.cards;
    crossings = spaces.oldCrossings;
    youngStart = spaces.geometry.youngStart();
    fromStart = Math.min(spaces.survivors.start(), spaces.eden.start());
    fromEnd = Math.max(spaces.survivors.top(), spaces.eden.top());
    survivorStart = spaces.spareSurvivors.start();
    survivorEnd = survivorStart + survivorCapacity;
    survivorTop = survivorStart;
    survivorScan = survivorStart;
    promotedStart = spaces.old.top();
    oldTop = promotedStart;
    oldScan = promotedStart;
  }

  /** Returns how many bytes of each age are left in the young generation. */
  long[] collect(Roots roots) {
    visitDirtyCards(spaces.frozen, CardTable.REMEMBERED);
    visitDirtyCards(spaces.old, CardTable.CLEAN);
    visitClassRoots(roots);
    visitRoots(roots);
    finishTrace();
    roots.updateWeak(reference -> isAlive(Layout.address(reference)) ? applyAsInt(reference) : 0);
    spaces.old.setTop(oldTop);
    spaces.spareSurvivors.setTop(survivorTop);
    return bytesByAge;
  }

  private void visitDirtyCards(Space space, byte afterwards) {
    long top = space.top();
    long card = space.start();
    while ((card = cards.next(card, top, CardTable.ANY_DIRTY)) < top) {
      cards.set(card, afterwards);
      visitCard(space, card);
      card += Memory.CARD_SIZE;
    }
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    long object = Layout.address(reference);
    return isCollected(object) ? Layout.reference(evacuate(object)) : reference;
  }

  @Override
  boolean isAlive(long object) {
    return !isCollected(object) || objects.classId(object) == FORWARDED;
  }

  private boolean isCollected(long object) {
    return object >= fromStart && object < fromEnd;
  }

  @Override
  void visitSlots(long start, long end) {
    for (long slot = start; slot < end; slot += Layout.REFERENCE_SIZE) visit(slot);
  }

  private void visit(long slot) {
    long object = Integer.toUnsignedLong(UNSAFE.getInt(null, base + slot)) << Layout.WORD_SHIFT;
    if (object < fromStart || object >= fromEnd) return;
    long copy = evacuate(object);
    UNSAFE.putInt(null, base + slot, (int) (copy >>> Layout.WORD_SHIFT));
    if (slot < youngStart && copy >= youngStart) cards.set(slot, Memory.DIRTY);
  }

  @Override
  void drain() {
    while (survivorScan < survivorTop || oldScan < oldTop) {
      while (survivorScan < survivorTop) survivorScan += scan(survivorScan, survivorTop);
      while (oldScan < oldTop) oldScan += scan(oldScan, oldTop);
    }
  }

  private long scan(long object, long top) {
    long map = objects.map(UNSAFE.getInt(null, base + object));
    long size = objects.size(object, map, top);
    int form = ObjectModel.form(map);
    if (form == ObjectModel.PLAIN) {
      long slot = object + Layout.FIRST_FIELD;
      for (int bits = ObjectModel.referenceBits(map); bits != 0; bits >>>= 1) {
        if ((bits & 1) != 0) visit(slot);
        slot += Layout.REFERENCE_SIZE;
      }
    } else if (form != ObjectModel.PRIMITIVE_ARRAY) {
      visitObject(object, map, size);
    }
    return size;
  }

  /** Returns the address of the object's copy, which it makes if there is none. */
  private long evacuate(long object) {
    long from = base + object;
    int classId = UNSAFE.getInt(null, from + Layout.CLASS_ID);
    int status = UNSAFE.getInt(null, from + Layout.STATUS);
    if (classId == FORWARDED) return checkedCopy(object, Layout.address(status));

    long size = objects.size(object, objects.map(classId), fromEnd);
    int age = (status & Status.AGE_MASK) >>> Status.AGE_SHIFT;
    long copy = survivorTop;
    if (age < tenuringThreshold && size <= survivorEnd - copy) {
      survivorTop = copy + size;
      bytesByAge[age + 1] += size;
      status += 1 << Status.AGE_SHIFT;
    } else {
      copy = promote(object, size);
    }
    long to = base + copy;
    if (size > SHORT_COPY) UNSAFE.copyMemory(null, from, null, to, size);
    else copyWords(from, to, size);
    UNSAFE.putInt(null, to + Layout.STATUS, status);
    UNSAFE.putInt(null, from + Layout.CLASS_ID, FORWARDED);
    UNSAFE.putInt(null, from + Layout.STATUS, (int) (copy >>> Layout.WORD_SHIFT));
    return copy;
  }

  private static void copyWords(long from, long to, long size) {
    // Most objects have two to four words. Overlapping copies from both ends spare them a loop.
    copyWord(from, to, 0);
    if (size == Long.BYTES) return;
    copyWord(from, to, Long.BYTES);
    copyWord(from, to, size - 2 * Long.BYTES);
    copyWord(from, to, size - Long.BYTES);
    for (long offset = size - 3 * Long.BYTES; offset > Long.BYTES; offset -= Long.BYTES) {
      copyWord(from, to, offset);
    }
  }

  private static void copyWord(long from, long to, long offset) {
    UNSAFE.putLong(null, to + offset, UNSAFE.getLong(null, from + offset));
  }

  private long promote(long object, long size) {
    long copy = oldTop;
    if (size > youngStart - copy) throw ObjectModel.corrupt(object, "overlaps other objects");
    oldTop = copy + size;
    crossings.record(copy, size);
    return copy;
  }

  private long checkedCopy(long object, long copy) {
    if (copy >= survivorStart ? copy < survivorTop : copy >= promotedStart && copy < oldTop) {
      return copy;
    }
    throw ObjectModel.corrupt(object, "has no class");
  }
}
