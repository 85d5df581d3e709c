package dev.belljar.vm.jdk.io;

import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Bytes of the guest that a call reads or fills: part of a {@code byte[]}, or raw memory. */
public sealed interface GuestBytes {
  int length();

  void get(int from, byte[] into, int offset, int count);

  default byte[] copy(int from, int count) {
    byte[] bytes = new byte[count];
    get(from, bytes, 0, count);
    return bytes;
  }

  void set(int at, byte[] bytes, int count);

  /** Part of an array, with the checks that the JDK's C code makes. */
  static GuestBytes of(GuestThread thread, Handle array, int offset, int length) {
    if ((offset | length) < 0 || length > array.length() - offset) {
      throw thread.raise("java/lang/IndexOutOfBoundsException", null);
    }
    return new InArray(array, offset, length);
  }

  static GuestBytes at(GuestThread thread, long address, int length) {
    thread.memory.checkRange(address, length);
    return new InMemory(thread.memory, address, length);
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

  /** See {@link #scattered}. */
  record Scattered(List<GuestBytes> parts, int length) implements GuestBytes {
    @Override
    public void get(int from, byte[] into, int at, int count) {
      int done = 0;
      int skip = from;
      for (GuestBytes part : parts) {
        int share = Math.min(part.length() - skip, count - done);
        if (share > 0) {
          part.get(skip, into, at + done, share);
          done += share;
        }
        skip = Math.max(0, skip - part.length());
      }
    }

    @Override
    public void set(int at, byte[] bytes, int count) {
      int skip = at;
      int done = 0;
      for (GuestBytes part : parts) {
        int share = Math.min(part.length() - skip, count - done);
        if (share > 0) {
          part.set(skip, Arrays.copyOfRange(bytes, done, done + share), share);
          done += share;
        }
        skip = Math.max(0, skip - part.length());
      }
    }
  }

  /** See {@link #of}. */
  record InArray(Handle array, int offset, int length) implements GuestBytes {
    @Override
    public void get(int from, byte[] into, int at, int count) {
      array.getBytes(offset + from, into, at, count);
    }

    @Override
    public void set(int at, byte[] bytes, int count) {
      array.setBytes(offset + at, bytes, 0, count);
    }
  }

  /** See {@link #at}. */
  record InMemory(Memory memory, long address, int length) implements GuestBytes {
    @Override
    public void get(int from, byte[] into, int at, int count) {
      memory.read(address + from, into, at, count);
    }

    @Override
    public void set(int at, byte[] bytes, int count) {
      memory.write(address + at, bytes, 0, count);
    }
  }
}
