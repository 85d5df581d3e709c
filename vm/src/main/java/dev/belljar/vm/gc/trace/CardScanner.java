package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Ref;

/** Shows a plan the slots of some cards or objects. It may run while the guest does. */
public final class CardScanner extends SlotVisitor {
  /** Is told what a slot held a moment ago. */
  public interface SlotAction {
    void accept(long slot, long target);
  }

  private final SlotAction action;

  /** Only for targets from low to high. Referents count as strong. */
  public CardScanner(Metadata heap, long low, long high, SlotAction action) {
    super(heap, low, high);
    this.action = action;
  }

  /** The next cards follow this address, which no object runs across. */
  public void startAt(long address) {
    searchFrom(address);
  }

  /** Scans the cards of the class slots and of frozen space that may point out of it. */
  public void scanRootCards() {
    visitMarkedCards(Layout.CLASS_SLOTS, heap.classSlotsEnd());
    visitFrozenCards();
    flush();
  }

  public void scanCards(long start, long end) {
    for (long card = start; card < end; card += Memory.CARD_SIZE) visitCard(card);
    flush();
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    return reference;
  }

  @Override
  void visitBatch(int count) {
    for (int i = 0; i < count; i++) {
      long target = load(batch[i]);
      if (isInRange(target)) action.accept(batch[i], target);
    }
  }
}
