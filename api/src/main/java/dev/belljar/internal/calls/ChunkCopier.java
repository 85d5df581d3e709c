package dev.belljar.internal.calls;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies the start of a stream's chunk. It stops once the copy is large, or before an element that
 * cannot cross. That one then comes first in the next chunk, and fails only if it is itself at
 * fault.
 */
record ChunkCopier(Copier element) implements Copier {
  private static final int LARGE = 1 << 20;

  /** Stands for a chunk in a {@link Declared} type. */
  static final class Chunk {}

  @Override
  public Class<?> type() {
    return Object[].class;
  }

  @Override
  public List<Copier> parts() {
    return List.of(element);
  }

  @Override
  public int toGuest(Transfer transfer, Object value) {
    Object[] elements = (Object[]) value;
    GuestThread thread = transfer.thread;
    Handle copies = newArray(thread, elements.length);
    int count = 0;
    try {
      for (; count < elements.length && transfer.size() < LARGE; count++) {
        @Ref int copy = transfer.toGuest(element, elements[count]);
        thread.putReference(addressIn(copies, count), copy);
      }
    } catch (Refusal | GuestException e) {
      if (count == 0) throw e;
      thread.takeException();
    }
    if (count == elements.length) return copies.ref();
    Handle start = newArray(thread, count);
    for (int i = 0; i < count; i++) start.setElement(i, copies.element(i));
    return start.ref();
  }

  @Override
  public Object toHost(Transfer transfer, Handle value) {
    GuestThread thread = transfer.thread;
    @Nullable Object[] copies = new Object[Math.clamp(value.length(), 0, Adapters.MAX_CHUNK)];
    int count = 0;
    try {
      for (; count < copies.length && transfer.size() < LARGE; count++)
        copies[count] = transfer.toHost(element, thread.memory.getInt(addressIn(value, count)));
    } catch (Refusal | GuestException e) {
      if (count == 0) throw e;
      thread.takeException();
    }
    return count == copies.length ? copies : Arrays.copyOf(copies, count);
  }

  private static Handle newArray(GuestThread thread, int length) {
    return thread.handle(Allocation.array(thread, thread.known().objectArray, length));
  }

  private static long addressIn(Handle array, int index) {
    return Layout.element(array.ref(), index, Kind.REFERENCE.shift());
  }
}
