package dev.belljar.vm.gc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;
import java.util.function.IntUnaryOperator;

/**
 * A pass over reference slots. This class knows where the slots are, in objects, cards and roots; a
 * subclass says what becomes of each reference.
 *
 * <p>The calls from here to a subclass are virtual. So each collector walks the fields of plain
 * instances in a short loop of its own, where the host can inline, and leaves the rest to this
 * class.
 */
abstract class SlotVisitor implements IntUnaryOperator {
  final Spaces spaces;
  final ObjectModel objects;
  final long base;

  SlotVisitor(Spaces spaces) {
    this.spaces = spaces;
    this.objects = spaces.objects;
    this.base = spaces.memory.base();
  }

  /** Visits a reference that is held outside the block, and returns its new value. */
  @Override
  public abstract @Ref int applyAsInt(@Ref int reference);

  /** Visits consecutive slots. */
  abstract void visitSlots(long start, long end);

  /** Visits the slot of a reference object that does not keep its target alive. */
  void visitReferent(long referenceObject, long slot) {
    visitSlots(slot, slot + Layout.REFERENCE_SIZE);
  }

  /** The address that a slot refers to. */
  final long load(long slot) {
    return Layout.address(UNSAFE.getInt(null, base + slot));
  }

  final void store(long slot, long target) {
    UNSAFE.putInt(null, base + slot, Layout.reference(target));
  }

  final void visitRoots(Roots roots) {
    roots.updateStrong(this);
    spaces.pendingReferences = applyAsInt(spaces.pendingReferences);
  }

  final void visitClassRoots(Roots roots) {
    roots.updateClassOwners(this);
    visitSlots(Layout.CLASS_SLOTS, spaces.classSlotsEnd());
  }

  final void visitObject(long object, long map, long size) {
    visitPart(object, map, object, object + size, true);
  }

  /** Visits the slots of a space's objects that lie on one card. Referents count as strong. */
  final void visitCard(Space space, long card) {
    long top = space.top();
    long end = Math.min(card + Memory.CARD_SIZE, top);
    for (long object = spaces.crossingsOf(space).objectCovering(card); object < end; ) {
      long map = objects.map(objects.classId(object));
      long next = object + objects.size(object, map, top);
      visitPart(object, map, Math.max(object, card), Math.min(next, end), false);
      object = next;
    }
  }

  /** Visits every slot that may point out of frozen space. */
  final void visitFrozenCards() {
    long top = spaces.frozen.top();
    long card = spaces.frozen.start();
    while ((card = spaces.cards.next(card, top, CardTable.ANY_MARK)) < top) {
      visitCard(spaces.frozen, card);
      card += Memory.CARD_SIZE;
    }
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
    visitSlots(Math.max(first, start), Math.min(first + count * Layout.REFERENCE_SIZE, end));
  }

  private void visitMappedFields(long object, long map, long start, long end) {
    long slot = object + Layout.FIRST_FIELD;
    int bits = ObjectModel.referenceBits(map);
    while (bits != 0) {
      long run = slot;
      for (; (bits & 1) != 0; bits >>>= 1) slot += Layout.REFERENCE_SIZE;
      if (slot > run) visitSlots(Math.max(run, start), Math.min(slot, end));
      bits >>>= 1;
      slot += Layout.REFERENCE_SIZE;
    }
  }

  private void visitListedFields(long object, long start, long end, int referentOffset) {
    for (int offset : objects.classOf(object).layout().referenceOffsets()) {
      long slot = object + offset;
      if (slot < start || slot >= end) continue;
      if (offset == referentOffset) visitReferent(object, slot);
      else visitSlots(slot, slot + Layout.REFERENCE_SIZE);
    }
  }
}
