package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import java.util.List;

/**
 * Checks the whole heap in a pause: that no objects overlap, that every reference names the start
 * of one, and that the next collection will find each slot that it needs.
 */
public final class HeapVerifier extends SlotVisitor {
  /** A plan's rule for the slots that it must be able to find. */
  public interface Remembrance {
    /** For a slot outside young space, whose card is not dirty. */
    boolean mayStayClean(long slot, long target);
  }

  private final Remembrance remembrance;
  private long holder;
  private boolean holderIsYoung;
  private long lastEnd;

  private HeapVerifier(Metadata heap, Remembrance remembrance) {
    super(heap, 1, Long.MAX_VALUE);
    this.remembrance = remembrance;
  }

  /**
   * @param spans all that there are, in the order of their addresses
   */
  public static void verify(Metadata heap, Roots roots, List<Span> spans, Remembrance remembrance) {
    HeapVerifier verifier = new HeapVerifier(heap, remembrance);
    for (Span span : spans) heap.forEachObject(span, object -> verifier.admit(object, span));
    roots.updateClassOwners(verifier);
    verifier.visitSlots(Layout.CLASS_SLOTS, heap.classSlotsEnd());
    verifier.flush();
    verifier.visitRoots(roots);
    roots.updateWeak(verifier);
    for (Span span : spans) heap.forEachObject(span, object -> verifier.check(object, span));
    for (Span span : spans) if (span.young()) heap.starts.clear(span.start(), span.end());
  }

  /** Young objects have their bits in {@link ObjectStarts} only for as long as the check lasts. */
  private void admit(long object, Span span) {
    if (object < lastEnd) throw ObjectModel.corrupt(object, "overlaps the one before it");
    lastEnd = object + objects.size(object, objects.map(objects.classId(object)), span.end());
    if (span.young()) heap.starts.add(object);
  }

  private void check(long object, Span span) {
    holder = object;
    holderIsYoung = span.young();
    visitObject(object);
    flush();
  }

  private boolean isObject(long address) {
    return address >= Geometry.HEAP_START && address < heapEnd && heap.starts.contains(address);
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    if (reference == 0 || isObject(Layout.address(reference))) return reference;
    throw new CorruptGuestError("a root refers to no object: " + Layout.address(reference));
  }

  @Override
  void visitBatch(int count) {
    for (int i = 0; i < count; i++) {
      long slot = batch[i];
      long target = load(slot);
      if (!isObject(target)) throw fault(slot, "refers to no object");
      if (!isRemembered(slot, target)) throw fault(slot, "was written without marking its card");
    }
  }

  private boolean isRemembered(long slot, long target) {
    if (holderIsYoung || target < heap.frozenEnd()) return true;
    byte card = heap.cards.get(slot);
    if (card == Memory.DIRTY) return true;
    return (slot >= heap.frozenEnd() || card != CardTable.CLEAN)
        && remembrance.mayStayClean(slot, target);
  }

  private CorruptGuestError fault(long slot, String fault) {
    String place =
        holder == 0
            ? "the class slot at address " + slot
            : "offset " + (slot - holder) + " of a " + objects.classOf(holder) + " at " + holder;
    return new CorruptGuestError(place + " " + fault + ": " + load(slot));
  }
}
