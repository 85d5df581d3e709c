package dev.belljar.vm.gc.trace;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.space.ObjectStarts;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import java.util.function.IntUnaryOperator;

/**
 * A pass over reference slots. This class knows where the slots are, in objects, cards and roots; a
 * subclass says what becomes of each reference.
 *
 * <p>A subclass gets its slots in batches, and only those that point into its range. That takes one
 * virtual call for many slots, and lets the processor wait for many cache misses at once.
 */
abstract class SlotVisitor implements IntUnaryOperator {
  /** A batch is handed over once it has this many slots, and no more are added at a time. */
  static final int BATCH = Integer.SIZE;

  final Metadata heap;
  final ObjectModel objects;
  final long base;
  final long heapEnd;

  // The range of targets that matter.
  final long low;
  final long high;

  final long[] batch = new long[2 * BATCH];
  private int batched;

  /** The last card that was visited, and the last object that starts below it. */
  private long lastCard = Geometry.HEAP_START;

  private long lastObject;

  SlotVisitor(Metadata heap, long low, long high) {
    this.heap = heap;
    this.objects = heap.objects;
    this.base = heap.memory.base();
    this.heapEnd = heap.geometry.heapEnd();
    this.low = low;
    this.high = high;
  }

  /** Visits a reference that is held outside the block, and returns its new value. */
  @Override
  public abstract @Ref int applyAsInt(@Ref int reference);

  /**
   * Visits the first so many slots of the {@link #batch}, and adds none. A slot may have changed
   * since it was added, so its target must be checked again.
   */
  abstract void visitBatch(int count);

  /** Visits the slot of a reference object that does not keep its target alive. */
  void visitReferent(long referenceObject, long slot) {
    visitSlot(slot);
  }

  /** Visits the elements of an array, or the statics of a mirror. */
  void visitElements(long start, long end) {
    visitSlots(start, end);
  }

  /** The address that a slot refers to. */
  final long load(long slot) {
    return Layout.address(UNSAFE.getInt(null, base + slot));
  }

  final void store(long slot, long target) {
    UNSAFE.putInt(null, base + slot, Layout.reference(target));
  }

  final boolean isInRange(long target) {
    return target >= low && target < high;
  }

  /** Hands over the slots that wait for their batch to fill. */
  final void flush() {
    int count = batched;
    batched = 0;
    if (count > 0) visitBatch(count);
  }

  final void visitSlot(long slot) {
    visitSlots(slot, slot + Layout.REFERENCE_SIZE);
  }

  /** Visits consecutive slots. */
  final void visitSlots(long start, long end) {
    for (long first = start; first < end; first += BATCH * Layout.REFERENCE_SIZE) {
      int slots = (int) Math.min((end - first) >> 2, BATCH);
      int count = batched;
      for (int i = 0; i < slots; i++) {
        long slot = first + (long) i * Layout.REFERENCE_SIZE;
        if (isInRange(load(slot))) batch[count++] = slot;
      }
      if ((batched = count) >= BATCH) flush();
    }
  }

  /** Visits the fields that have a bit, as in {@link ObjectModel#referenceBits}. */
  final void visitFields(long object, int fields) {
    int count = batched;
    for (int bits = fields; bits != 0; bits &= bits - 1) {
      long slot = ObjectModel.firstField(object, bits);
      if (isInRange(load(slot))) batch[count++] = slot;
    }
    if ((batched = count) >= BATCH) flush();
  }

  final void visitRoots(Roots roots) {
    roots.updateStrong(this);
    heap.pendingReferences = applyAsInt(heap.pendingReferences);
  }

  /** Visits the marked cards of a range. */
  final void visitMarkedCards(long start, long end) {
    long card = start;
    while ((card = heap.cards.next(card, end, CardTable.ANY_MARK)) < end) {
      visitCard(card);
      card += Memory.CARD_SIZE;
    }
  }

  /** Visits the class slots that are in use and not frozen, and the loaders and modules. */
  final void visitClassRoots(Roots roots) {
    roots.updateClassOwners(this);
    visitMarkedCards(Layout.CLASS_SLOTS, heap.classSlotsEnd());
  }

  /** Visits every slot that may point out of frozen space. */
  final void visitFrozenCards() {
    visitMarkedCards(Geometry.HEAP_START, heap.frozenEnd());
  }

  final void visitObject(long object) {
    long map = objects.map(objects.classId(object));
    if (ObjectModel.form(map) == ObjectModel.PLAIN) {
      // The fields lie within the block's slack, wherever the object is.
      visitFields(object, ObjectModel.referenceBits(map));
    } else if (ObjectModel.form(map) != ObjectModel.PRIMITIVE_ARRAY) {
      visitPart(object, map, object, object + objects.size(object, map, heapEnd), true);
    }
  }

  /**
   * Visits exactly the slots that lie on a card of class slots, or of frozen or old space.
   * Referents count as strong. It is quickest to visit cards in ascending order.
   */
  final void visitCard(long card) {
    visitCard(card, false);
  }

  /**
   * @param markedOnly for a marker, which skips what it has not reached, and discovers referents
   */
  final void visitCard(long card, boolean markedOnly) {
    long end = card + Memory.CARD_SIZE;
    if (card < Geometry.HEAP_START) {
      visitSlots(card, end);
      return;
    }
    long starts = heap.starts.on(card);
    long words = wordsInRange(card) & (markedOnly ? heap.live.on(card) : -1L);
    while (words != 0) {
      long upToWord = words ^ (words - 1);
      long later = starts & ~upToWord;
      long object =
          (starts & upToWord) == 0
              ? objectBefore(card)
              : ObjectStarts.first(card, Long.highestOneBit(starts & upToWord));
      if (object != 0) visitOnCard(object, card, markedOnly);
      words &= -Long.lowestOneBit(later);
    }
  }

  /**
   * A bit for each word of a card that looks as if it held a reference into the range. Few do, and
   * to find them takes less time than to look at the class of each object.
   */
  private long wordsInRange(long card) {
    int first = Layout.reference(low) + Integer.MIN_VALUE;
    int span = Layout.reference(Math.min(high, heapEnd) - low) + Integer.MIN_VALUE;
    long words = 0;
    for (int i = 0; i < Memory.CARD_SIZE / Layout.REFERENCE_SIZE; i++) {
      // An unsigned comparison, by way of the sign bit.
      if (UNSAFE.getInt(null, base + card + (long) i * Layout.REFERENCE_SIZE) - first < span)
        words |= 1L << (i >> 1);
    }
    return words;
  }

  /** Does not search again what the last search covered, which may be a long array. */
  private long objectBefore(long card) {
    if (card < lastCard) searchFrom(Geometry.HEAP_START);
    long found = heap.starts.lastBetween(lastCard, card);
    lastCard = card;
    if (found != 0) lastObject = found;
    return lastObject;
  }

  /** For when objects may have come or gone. None below the floor reaches the next card. */
  final void searchFrom(long floor) {
    lastCard = floor;
    lastObject = 0;
  }

  private void visitOnCard(long object, long card, boolean weakReferent) {
    long map = objects.map(objects.classId(object));
    long start = Math.max(object, card);
    long end = Math.min(object + objects.size(object, map, heapEnd), card + Memory.CARD_SIZE);
    if (start < end) visitPart(object, map, start, end, weakReferent);
  }

  private void visitPart(long object, long map, long start, long end, boolean weakReferent) {
    switch (ObjectModel.form(map)) {
      case ObjectModel.PLAIN -> visitMappedFields(object, map, start, end);
      case ObjectModel.REFERENCE_ARRAY -> {
        long first = object + Layout.ARRAY_ELEMENTS;
        visitCounted(first, object + Layout.ARRAY_LENGTH, start, end);
      }
      case ObjectModel.MIRROR -> {
        visitMappedFields(object, map, start, end);
        long first = object + Layout.MIRROR_STATICS;
        visitCounted(first, object + Layout.MIRROR_REFERENCE_COUNT, start, end);
      }
      case ObjectModel.WIDE -> visitListedFields(object, start, end, -1);
      case ObjectModel.REFERENCE ->
          visitListedFields(
              object, start, end, weakReferent ? objects.referenceFields().referent() : -1);
      default -> {}
    }
  }

  private void visitCounted(long first, long countAddress, long start, long end) {
    long count = Integer.toUnsignedLong(UNSAFE.getInt(null, base + countAddress));
    visitElements(Math.max(first, start), Math.min(first + count * Layout.REFERENCE_SIZE, end));
  }

  private void visitMappedFields(long object, long map, long start, long end) {
    int fields = fieldsBelow(object, end) & ~fieldsBelow(object, start);
    visitFields(object, ObjectModel.referenceBits(map) & fields);
  }

  private static int fieldsBelow(long object, long address) {
    long fields = (address - object - Layout.FIRST_FIELD) / Layout.REFERENCE_SIZE;
    return (int) ((1L << Math.max(0, Math.min(fields, Integer.SIZE))) - 1);
  }

  private void visitListedFields(long object, long start, long end, int referentOffset) {
    for (int offset : objects.classOf(object).layout().referenceOffsets()) {
      long slot = object + offset;
      if (slot < start || slot >= end) continue;
      if (offset == referentOffset) visitReferent(object, slot);
      else visitSlot(slot);
    }
  }
}
