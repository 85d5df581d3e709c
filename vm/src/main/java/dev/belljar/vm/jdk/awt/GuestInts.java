package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** An {@code int[]} in a field of a guest's object, where state lives between two native calls. */
final class GuestInts {
  private final GuestThread thread;
  private final Handle owner;
  private final String field;
  private final Handle array;

  GuestInts(GuestThread thread, Handle owner, String field) {
    this.thread = thread;
    this.owner = owner;
    this.field = field;
    this.array = owner.getObject(field);
  }

  boolean exists() {
    return !array.isNull();
  }

  int get(int index) {
    return thread.memory.getInt(addressOf(index));
  }

  void set(int index, int value) {
    thread.memory.putInt(addressOf(index), value);
  }

  float getFloat(int index) {
    return Float.intBitsToFloat(get(index));
  }

  void setFloat(int index, float value) {
    set(index, Float.floatToRawIntBits(value));
  }

  /** Makes the array, or a longer copy with room to grow. */
  void ensureLength(long length) {
    int old = exists() ? array.length() : 0;
    if (length <= old) return;
    int longer = Math.clamp(Math.max(length, 2L * old), 0, Integer.MAX_VALUE);
    array.set(
        exists()
            ? (int) Calls.jdkStatic(thread, "java/util/Arrays", "copyOf", "([II)[I", array, longer)
            : Allocation.array(thread, Kind.INT, longer));
    owner.put(field, array);
  }

  private long addressOf(int index) {
    if (index < 0 || index >= array.length())
      throw Exceptions.indexOutOfBounds(thread, index, array.length());
    return Layout.element(array.ref(), index, Kind.INT.shift());
  }
}
