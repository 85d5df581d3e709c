package dev.belljar.vm.jdk.io;

import dev.belljar.vm.gc.RawMemory;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.Isolate;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A copy of part of a file in raw memory, which any number of mappings view.
 *
 * <p>Once a mapping may write to it, it has a shadow of what it last had in common with the file.
 * Only bytes that differ from the shadow travel, in either direction, so a stale copy never undoes
 * a later write. {@link FileMappings} guards all of it.
 */
final class MappedRange {
  /** Told of bytes that have just reached the file. */
  interface Changes {
    void written(long position, byte[] bytes, int offset, int count);
  }

  final long start;
  final long end;
  final boolean isPrivate;
  int views;
  boolean isFilled;

  private final Memory memory;
  private final RawMemory allocator;
  private final long allocation;
  private final long address;
  private OpenFile file;
  private long shadow;

  private MappedRange(
      Isolate isolate, OpenFile file, long start, long end, boolean isPrivate, long allocation) {
    this.memory = isolate.memory();
    this.allocator = isolate.heap().rawMemory();
    this.file = file;
    this.start = start;
    this.end = end;
    this.isPrivate = isPrivate;
    this.allocation = allocation;
    this.address = Math.ceilDiv(allocation, FileMappings.PAGE_SIZE) * FileMappings.PAGE_SIZE;
    file.pin();
  }

  /** Null if there is no room. Its content is arbitrary until {@link #readIn}. */
  static @Nullable MappedRange allocate(
      Isolate isolate, OpenFile file, long start, long end, boolean isPrivate) {
    long allocation = isolate.heap().rawMemory().allocate(end - start + FileMappings.PAGE_SIZE);
    return allocation == 0
        ? null
        : new MappedRange(isolate, file, start, end, isPrivate, allocation);
  }

  OpenFile file() {
    return file;
  }

  boolean follows(OpenFile other) {
    return !isPrivate && file.identity().equals(other.identity());
  }

  boolean isWritable() {
    return shadow != 0;
  }

  /** Returns false if there is no room for the shadow. */
  boolean makeWritable(OpenFile writable) {
    if (isWritable()) return true;
    shadow = allocator.allocate(end - start);
    if (shadow == 0) return false;
    memory.copy(address, shadow, end - start);
    writable.pin();
    file.unpin();
    file = writable;
    return true;
  }

  long addressOf(long position) {
    return address + position - start;
  }

  long positionOf(long inside) {
    return start + inside - address;
  }

  boolean holds(long inside) {
    return inside >= address && inside < addressOf(end);
  }

  /** Takes bytes that the file now holds. */
  void store(long position, byte[] bytes, int offset, int count) {
    long from = Math.max(position, start);
    int length = Math.clamp(Math.min(position + count, end) - from, 0, count);
    if (length == 0) return;
    int skipped = offset + (int) (from - position);
    memory.write(addressOf(from), bytes, skipped, length);
    if (isWritable()) memory.write(shadow + from - start, bytes, skipped, length);
  }

  /** Takes what others have written to the file. Past its end lie zeros. */
  void readIn(long from, int count) throws PosixException {
    byte[] present = new byte[count];
    file.readAt(ByteBuffer.wrap(present), from);
    if (isWritable())
      forEachDifference(from, present, memory.read(shadow + from - start, count), this::store);
    else store(from, present, 0, count);
  }

  /** Gives the file what the guest has written to the copy. */
  void writeOut(long from, int count, Changes changes) throws PosixException {
    if (!isWritable()) return;
    byte[] current = memory.read(addressOf(from), count);
    byte[] common = memory.read(shadow + from - start, count);
    if (Arrays.equals(current, common)) return;
    // The changes are laid over the file's present content, so that one write serves them all.
    ByteBuffer merged = ByteBuffer.allocate(count);
    file.readAt(merged, from);
    for (int i = 0; i < merged.position(); i++)
      if (current[i] != common[i]) merged.put(i, current[i]);
    file.writeAt(merged.flip(), from);
    memory.write(shadow + from - start, current, 0, count);
    forEachDifference(from, current, common, changes);
  }

  private static void forEachDifference(long position, byte[] newer, byte[] older, Changes action) {
    for (int from = 0; from < newer.length; ) {
      int same = Arrays.mismatch(newer, from, newer.length, older, from, newer.length);
      if (same < 0) return;
      from += same;
      int to = from + 1;
      while (to < newer.length && newer[to] != older[to]) to++;
      action.written(position + from, newer, from, to - from);
      from = to;
    }
  }

  void release() {
    file.unpin();
    allocator.free(allocation);
    allocator.free(shadow);
  }
}
