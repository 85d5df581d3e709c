package dev.belljar.vm.jdk.io;

import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * An isolate's memory-mapped files. A guest reaches only its own block, so a mapping views a {@link
 * MappedRange copy} of the file. Mappings share a copy where they can, and then see each other's
 * stores at once. The copies are kept in step with the guest's own reads and writes, and meet those
 * of other processes wherever programs agree on turns: at locks, at {@code force}, and around child
 * processes.
 */
public final class FileMappings implements AutoCloseable {
  public static final int PAGE_SIZE = 4096;

  /** Each copy holds a file open on the host. */
  private static final int FILES_PER_DESCRIPTOR = 4;

  /** The most that a copy takes in beyond its first mapping, so that later ones can share it. */
  private static final long MAX_SURPLUS = 1 << 20;

  private final Isolate isolate;
  private final List<MappedRange> ranges = new CopyOnWriteArrayList<>();

  /** In the order of the JDK's constants. */
  public enum Mode {
    READ_ONLY,
    SHARED,
    PRIVATE
  }

  private enum Direction {
    IN,
    OUT,
    BOTH
  }

  private FileMappings(Isolate isolate) {
    this.isolate = isolate;
  }

  public static FileMappings of(GuestThread thread) {
    Isolate isolate = thread.isolate();
    return isolate.attachment(FileMappings.class, () -> new FileMappings(isolate));
  }

  /** Returns the address of the new mapping, or zero if there is no room for it. */
  public long map(GuestThread thread, OpenFile file, Mode mode, long position, long length)
      throws PosixException {
    long end = position + length;
    if ((position | (length - 1) | end) < 0 || length > isolate.memory().size()) return 0;
    MappedRange range = mode == Mode.PRIVATE ? null : view(file, position, end);
    boolean isNew = range == null;
    if (range == null) range = allocate(file, mode, position, end);
    if (range == null) return 0;
    boolean mapped = false;
    try {
      long from = isNew ? range.start : position;
      long to = isNew ? range.end : end;

      exchange(thread, file, from, to, Direction.OUT);
      exchange(thread, range, from, to, Direction.IN);
      synchronized (this) {
        range.isFilled = true;
        mapped = mode != Mode.SHARED || range.makeWritable(file);
      }
      return mapped ? range.addressOf(position) : 0;
    } finally {
      if (!mapped) leave(range);
    }
  }

  /** Adds a view to a copy that has all of the range, if there is one. */
  private synchronized @Nullable MappedRange view(OpenFile file, long from, long to) {
    for (MappedRange range : ranges) {
      if (range.isFilled && range.follows(file) && range.start <= from && to <= range.end) {
        range.views++;
        return range;
      }
    }
    return null;
  }

  private synchronized @Nullable MappedRange allocate(OpenFile file, Mode mode, long from, long to)
      throws PosixException {
    if (ranges.size() / FILES_PER_DESCRIPTOR > isolate.host().access().maxOpenFiles()) return null;
    // The whole file, and for one that is being written as much again.
    long whole = Math.max(to, file.size()) * (mode == Mode.SHARED ? 2 : 1);
    boolean isModest =
        mode != Mode.PRIVATE
            && file.isRegular()
            && whole - (to - from) <= MAX_SURPLUS
            && whole > 0
            && isolate.heap().rawMemory().isMostlyFree();
    MappedRange range =
        MappedRange.allocate(
            isolate, file, isModest ? 0 : from, isModest ? whole : to, mode == Mode.PRIVATE);
    if (range == null) return null;
    range.views = 1;
    ranges.add(range);
    return range;
  }

  private synchronized void leave(MappedRange range) {
    if (--range.views == 0 && ranges.remove(range)) range.release();
  }

  public void unmap(GuestThread thread, long address, long length) throws PosixException {
    MappedRange range = holding(address);
    if (range == null) return;
    try {
      long from = range.positionOf(address);
      exchange(thread, range, from, from + length, Direction.OUT);
    } finally {
      leave(range);
    }
  }

  /** Brings some mapped memory and its file up to date with each other, and returns the file. */
  public @Nullable OpenFile synchronize(GuestThread thread, long address, long length)
      throws PosixException {
    MappedRange range = holding(address);
    if (range == null || range.isPrivate) return null;
    long from = range.positionOf(address);
    synchronize(thread, range.file(), from, length);
    return range.file();
  }

  /** Brings part of a file and its mappings up to date with each other. */
  public void synchronize(GuestThread thread, Descriptor file, long position, long length)
      throws PosixException {
    if (!(file instanceof OpenFile open)) return;
    long end = position + Math.min(length, Long.MAX_VALUE - position);
    exchange(thread, open, position, end, Direction.BOTH);
  }

  /** As before another process reads the files, or after it has written them. */
  public void synchronizeAll(GuestThread thread) throws PosixException {
    for (MappedRange range : ranges)
      if (!range.isPrivate) exchange(thread, range, range.start, range.end, Direction.BOTH);
  }

  /** Cuts or extends a file. What is cut off reads as zeros if the file grows again. */
  public void resize(GuestThread thread, OpenFile file, long size) throws PosixException {
    long before;
    try (var _ = thread.blocking()) {
      before = file.size();
    }
    exchange(thread, file, size, before, Direction.OUT);
    try (var _ = thread.blocking()) {
      file.setSize(size);
    }
    exchange(thread, file, size, before, Direction.IN);
  }

  private @Nullable MappedRange holding(long address) {
    for (MappedRange range : ranges) if (range.holds(address)) return range;
    return null;
  }

  void beforeRead(GuestThread thread, OpenFile file, long position, int count)
      throws PosixException {
    if (ranges.isEmpty() || !file.isRegular()) return;
    long from = position == Transfers.CURRENT ? file.position() : position;
    exchange(thread, file, from, from + count, Direction.OUT);
  }

  /** The bytes that were written end at the buffer's position. */
  void afterWrite(OpenFile file, long position, ByteBuffer source, int count)
      throws PosixException {
    if (ranges.isEmpty() || !file.isRegular()) return;
    byte[] bytes = new byte[count];
    source.get(source.position() - count, bytes);
    spread(
        file,
        null,
        position == Transfers.CURRENT ? file.position() - count : position,
        bytes,
        0,
        count);
  }

  /** Copies bytes that the file now holds into its copies, but for the one they came from. */
  private synchronized void spread(
      OpenFile file,
      @Nullable MappedRange origin,
      long position,
      byte[] bytes,
      int offset,
      int count) {
    for (MappedRange range : ranges)
      if (range != origin && range.follows(file)) range.store(position, bytes, offset, count);
  }

  private void exchange(GuestThread thread, OpenFile file, long from, long to, Direction direction)
      throws PosixException {
    for (MappedRange range : ranges)
      if (range.follows(file)) exchange(thread, range, from, to, direction);
  }

  /** With a safepoint between chunks. */
  private void exchange(
      @Nullable GuestThread thread, MappedRange range, long from, long to, Direction direction)
      throws PosixException {
    if (direction == Direction.OUT && !range.isWritable()) return;
    long end = Math.min(to, range.end);
    for (long at = Math.max(from, range.start); at < end; at += Transfers.CHUNK) {
      exchangeChunk(range, at, (int) Math.min(Transfers.CHUNK, end - at), direction);
      if (thread != null) thread.poll();
    }
  }

  private synchronized void exchangeChunk(
      MappedRange range, long from, int count, Direction direction) throws PosixException {
    if (range.views == 0) return;
    if (direction != Direction.IN) {
      boolean isAlone = ranges.stream().filter(each -> each.follows(range.file())).count() < 2;
      range.writeOut(
          from,
          count,
          (position, bytes, offset, length) -> {
            if (!isAlone) spread(range.file(), range, position, bytes, offset, length);
          });
    }
    if (direction != Direction.OUT) range.readIn(from, count);
  }

  @Override
  public void close() {
    // An interrupted thread would close each file at its first write.
    boolean interrupted = Thread.interrupted();
    for (MappedRange range : ranges) {
      try {
        exchange(null, range, range.start, range.end, Direction.OUT);
      } catch (PosixException _) {
        // As with a process that ends without msync, there is nobody left to tell.
      }
      range.file().unpin();
    }
    if (interrupted) Thread.currentThread().interrupt();
  }
}
