package dev.belljar.vm.gc;

import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import java.util.BitSet;

/**
 * Checks the whole heap after a collection: that every space is a sequence of objects, that every
 * reference names the start of one, and that the card table and the crossing maps tell the truth.
 */
final class HeapVerifier extends SlotVisitor {
  private final Space[] filled;
  private final BitSet[] starts;
  private long holder;

  HeapVerifier(Spaces spaces) {
    super(spaces);
    filled = new Space[] {spaces.frozen, spaces.old, spaces.survivors};
    starts = new BitSet[] {new BitSet(), new BitSet(), new BitSet()};
  }

  void verify(Roots roots) {
    for (int i = 0; i < filled.length; i++) findObjects(filled[i], starts[i]);
    visitClassRoots(roots);
    visitRoots(roots);
    roots.updateWeak(this);
    for (Space space : filled) {
      for (holder = space.start(); holder < space.top(); ) {
        long map = objects.map(objects.classId(holder));
        long size = objects.size(holder, map, space.top());
        visitObject(holder, map, size);
        holder += size;
      }
    }
  }

  private void findObjects(Space space, BitSet found) {
    CrossingMap crossings = spaces.crossingsOf(space);
    long card = space == spaces.survivors ? Long.MAX_VALUE : space.start();
    for (long object = space.start(); object < space.top(); ) {
      found.set(wordIndex(space, object));
      long next = object + objects.size(object, objects.map(objects.classId(object)), space.top());
      for (; card < next; card += Memory.CARD_SIZE) {
        if (crossings.objectCovering(card) != object) {
          throw ObjectModel.corrupt(object, "is missing from the crossing map");
        }
      }
      object = next;
    }
  }

  private static int wordIndex(Space space, long address) {
    return Math.toIntExact((address - space.start()) >>> Layout.WORD_SHIFT);
  }

  private boolean isObjectOrNull(long address) {
    for (int i = 0; i < filled.length; i++) {
      if (filled[i].contains(address)) return starts[i].get(wordIndex(filled[i], address));
    }
    return address == 0;
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    if (isObjectOrNull(Layout.address(reference))) return reference;
    throw new CorruptGuestError("a root refers to no object: " + Layout.address(reference));
  }

  @Override
  void visitSlots(long start, long end) {
    for (long slot = start; slot < end; slot += Layout.REFERENCE_SIZE) {
      long target = load(slot);
      if (!isObjectOrNull(target)) throw fault(slot, "refers to no object");
      if (!isRemembered(slot, target)) throw fault(slot, "was written without marking its card");
    }
  }

  private boolean isRemembered(long slot, long target) {
    long youngStart = spaces.geometry.youngStart();
    if (slot < Geometry.HEAP_START || slot >= youngStart) return true;
    if (target >= youngStart) return spaces.cards.get(slot) == Memory.DIRTY;
    boolean leavesFrozenSpace = slot < spaces.old.start() && target >= spaces.old.start();
    return !leavesFrozenSpace || spaces.cards.get(slot) != CardTable.CLEAN;
  }

  private CorruptGuestError fault(long slot, String fault) {
    String place =
        holder == 0
            ? "the class slot at address " + slot
            : "offset " + (slot - holder) + " of a " + objects.classOf(holder) + " at " + holder;
    return new CorruptGuestError(place + " " + fault + ": " + load(slot));
  }
}
