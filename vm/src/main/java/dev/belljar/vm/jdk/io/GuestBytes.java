package dev.belljar.vm.jdk.io;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bytes of the guest that a call reads or fills: part of a {@code byte[]}, or raw memory. */
public sealed interface GuestBytes {
  int length();

  /** Copies to the start of a host buffer, and leaves its position alone. */
  void get(int from, ByteBuffer into, int count);

  /** Copies from the start of a host buffer, and leaves its position alone. */
  void set(int at, ByteBuffer from, int count);

  default byte[] copy(int from, int count) {
    byte[] bytes = new byte[count];
    get(from, ByteBuffer.wrap(bytes), count);
    return bytes;
  }

  default void set(int at, byte[] bytes, int count) {
    set(at, ByteBuffer.wrap(bytes), count);
  }

  /** Part of an array, with the checks that the JDK's C code makes. */
  static GuestBytes of(GuestThread thread, Handle array, int offset, int length) {
    if ((offset | length) < 0 || length > array.length() - offset) {
      throw thread.raise("java/lang/IndexOutOfBoundsException", null);
    }
    return new Contiguous(thread.memory, array, Layout.element(0, offset, 0), length);
  }

  static GuestBytes at(GuestThread thread, long address, int length) {
    thread.memory.checkRange(address, length);
    return new Contiguous(thread.memory, null, address, length);
  }

  /** The buffers of an array of C's {@code iovec}, end to end. */
  static GuestBytes scattered(GuestThread thread, long vectors, int count) {
    List<GuestBytes> parts = new ArrayList<>();
    int total = 0;
    for (int i = 0; i < count; i++) {
      long vector = vectors + 2L * Long.BYTES * i;
      int length =
          Math.clamp(thread.memory.getLong(vector + Long.BYTES), 0, Integer.MAX_VALUE - total);
      parts.add(at(thread, thread.memory.getLong(vector), length));
      total += length;
    }
    return new Scattered(parts, total);
  }

  /** Bytes at an offset into an array, which may move, or without one at an address. */
  record Contiguous(Memory memory, @Nullable Handle array, long offset, int length)
      implements GuestBytes {
    @Override
    public void get(int from, ByteBuffer into, int count) {
      memory.read(start() + from, into, count);
    }

    @Override
    public void set(int at, ByteBuffer from, int count) {
      memory.write(start() + at, from, count);
    }

    private long start() {
      return array == null ? offset : Layout.address(array.ref()) + offset;
    }
  }

  /** See {@link #scattered}. */
  record Scattered(List<GuestBytes> parts, int length) implements GuestBytes {
    private interface Copy {
      void apply(GuestBytes part, int offset, ByteBuffer buffer, int count);
    }

    @Override
    public void get(int from, ByteBuffer into, int count) {
      forEachShare(from, into, count, GuestBytes::get);
    }

    @Override
    public void set(int at, ByteBuffer from, int count) {
      forEachShare(at, from, count, GuestBytes::set);
    }

    private void forEachShare(int start, ByteBuffer buffer, int count, Copy copy) {
      int done = 0;
      int skip = start;
      for (GuestBytes part : parts) {
        int share = Math.min(part.length() - skip, count - done);
        if (share > 0) {
          copy.apply(part, skip, buffer.slice(done, share), share);
          done += share;
        }
        skip = Math.max(0, skip - part.length());
      }
    }
  }
}
