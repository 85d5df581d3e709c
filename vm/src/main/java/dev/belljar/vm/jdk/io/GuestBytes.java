package dev.belljar.vm.jdk.io;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Bytes of the guest that a call reads or fills.
 *
 * @param array a {@code byte[]}, which may move, or null for raw memory
 * @param offset from the start of the array's header, or an address
 */
public record GuestBytes(Memory memory, @Nullable Handle array, long offset, int length) {
  /** Part of an array, with the checks that the JDK's C code makes. */
  public static GuestBytes of(GuestThread thread, Handle array, int offset, int length) {
    if ((offset | length) < 0 || length > array.length() - offset)
      throw thread.raise("java/lang/IndexOutOfBoundsException", null);
    return new GuestBytes(thread.memory, array, Layout.element(0, offset, 0), length);
  }

  public static GuestBytes at(GuestThread thread, long address, int length) {
    thread.memory.checkRange(address, length);
    return new GuestBytes(thread.memory, null, address, length);
  }

  /**
   * The pointer to some of the bytes. It is good until the next safepoint, unless they are fixed.
   */
  public long pointer(int from, int count) {
    return memory.pointer(start() + from, count);
  }

  /** Whether the system may use the bytes while the thread is blocked, and a collection runs. */
  public boolean areFixed(GuestThread thread) {
    return array == null && thread.isolate().heap().rawMemory().holds(offset, length);
  }

  public byte[] copy(int from, int count) {
    return memory.read(start() + from, count);
  }

  public void copyTo(byte[] target, int from, int count) {
    memory.read(start() + from, target, 0, count);
  }

  public void set(int at, byte[] bytes, int count) {
    memory.write(start() + at, bytes, 0, count);
  }

  private long start() {
    return array == null ? offset : Layout.address(array.ref()) + offset;
  }
}
