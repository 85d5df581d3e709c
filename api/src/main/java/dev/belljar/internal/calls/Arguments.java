package dev.belljar.internal.calls;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Handle;
import org.jspecify.annotations.Nullable;

/** The arguments of one call of the guest's code, while they are being copied. */
final class Arguments {
  private final Transfer transfer;
  private final long[] bits;

  /** Copying one argument may move those before it, so references are read last. */
  private final @Nullable Handle[] references;

  private int count;

  Arguments(Transfer transfer, int capacity) {
    this.transfer = transfer;
    bits = new long[capacity];
    references = new Handle[capacity];
  }

  void add(Handle reference) {
    references[count++] = reference;
  }

  void add(Slot slot, @Nullable Object value) {
    Copier copier = slot.copier();
    if (copier == null) bits[count++] = Slot.bitsOf(value);
    else add(transfer.thread.handle(transfer.toGuest(copier, value)));
  }

  long passTo(VmMethod method) {
    long[] passed = transfer.thread.argumentsFor(count);
    for (int i = 0; i < count; i++)
      passed[i] = references[i] instanceof Handle each ? each.ref() : bits[i];
    return Calls.withBits(transfer.thread, method);
  }
}
