package dev.belljar.vm.explain;

import dev.belljar.vm.memory.Raw;
import java.util.Objects;

/**
 * An array of ints outside the host's heap, so that a guest with a full heap cannot fill the
 * host's. Its elements are undefined until they are set, and only touched pages take memory.
 */
final class IntTable implements AutoCloseable {
  private final long start;
  private final int length;

  IntTable(int length) {
    this.length = length;
    start = Raw.UNSAFE.allocateMemory((long) length * Integer.BYTES);
  }

  static IntTable zeroed(int length) {
    IntTable table = new IntTable(length);
    Raw.UNSAFE.setMemory(table.start, (long) length * Integer.BYTES, (byte) 0);
    return table;
  }

  int length() {
    return length;
  }

  int get(int index) {
    return Raw.getInt(pointer(index));
  }

  void set(int index, int value) {
    Raw.putInt(pointer(index), value);
  }

  /** Returns the sum. */
  int add(int index, int amount) {
    int sum = get(index) + amount;
    set(index, sum);
    return sum;
  }

  private long pointer(int index) {
    return start + (long) Objects.checkIndex(index, length) * Integer.BYTES;
  }

  @Override
  public void close() {
    Raw.UNSAFE.freeMemory(start);
  }
}
