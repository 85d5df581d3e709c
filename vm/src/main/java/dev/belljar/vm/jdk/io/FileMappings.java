package dev.belljar.vm.jdk.io;

import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * An isolate's memory-mapped files. A guest reaches only its own block, so a mapping is a copy of
 * the file in raw memory, kept in step with the guest's own reads and writes of that file.
 *
 * <p>A shared, writable mapping is followed by a shadow of what it last had in common with the
 * file. Only bytes that differ from the shadow are written back, so a stale mapping never undoes a
 * later write. That happens before the range is read or mapped again, at {@code force}, at
 * unmapping and when the isolate closes.
 */
public final class FileMappings implements AutoCloseable {
  public static final int PAGE_SIZE = 4096;

  /** Each mapping holds a file open on the host. */
  private static final int FILES_PER_DESCRIPTOR = 4;

  private final Isolate isolate;
  private final Memory memory;
  private final List<Mapping> mappings = new CopyOnWriteArrayList<>();

  /** In the order of the JDK's constants. */
  public enum Mode {
    READ_ONLY,
    SHARED,
    PRIVATE
  }

  private record Mapping(
      OpenFile file, Mode mode, long position, long length, long address, long allocation) {
    long addressOf(long filePosition) {
      return address + filePosition - position;
    }

    long end() {
      return position + length;
    }
  }

  private FileMappings(Isolate isolate) {
    this.isolate = isolate;
    this.memory = isolate.memory();
  }

  public static FileMappings of(GuestThread thread) {
    Isolate isolate = thread.isolate();
    return isolate.attachment(FileMappings.class, () -> new FileMappings(isolate));
  }

  /** Returns the address of the new mapping, or zero if there is no room for it. */
  public long map(GuestThread thread, OpenFile file, Mode mode, long position, long length)
      throws PosixException {
    if ((position | length | (position + length)) < 0
        || length > memory.size()
        || mappings.size() / FILES_PER_DESCRIPTOR > isolate.host().access().maxOpenFiles()) {
      return 0;
    }
    long allocation =
        isolate.heap().rawMemory().allocate((mode == Mode.SHARED ? 2 : 1) * length + PAGE_SIZE);
    if (allocation == 0) {
      return 0;
    }
    long address = Math.ceilDiv(allocation, PAGE_SIZE) * PAGE_SIZE;
    Mapping mapping = new Mapping(file, mode, position, length, address, allocation);
    try {
      for (long at = position; at < mapping.end(); at += Transfers.CHUNK) {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(Transfers.CHUNK, mapping.end() - at));
        Transfers.readChunk(thread, file, chunk, at);
        store(mapping, at, chunk.array(), 0, chunk.capacity());
      }
    } catch (PosixException e) {
      isolate.heap().rawMemory().free(allocation);
      throw e;
    }
    file.pin();
    mappings.add(mapping);
    return address;
  }

  public void unmap(GuestThread thread, long address) throws PosixException {
    for (Mapping mapping : mappings) {
      if (mapping.address == address) {
        try {
          writeBackSlowly(thread, mapping, mapping.position, mapping.end());
        } finally {
          release(mapping);
        }
      }
    }
  }

  private synchronized void release(Mapping mapping) {
    if (mappings.remove(mapping)) {
      mapping.file.unpin();
      isolate.heap().rawMemory().free(mapping.allocation);
    }
  }

  /** Writes a range of memory to its file, and the file to its device. */
  public void force(GuestThread thread, long address, long length) throws PosixException {
    for (Mapping mapping : mappings) {
      long offset = address - mapping.address;
      if (mapping.mode == Mode.SHARED && offset >= 0 && offset < mapping.length) {
        long from = mapping.position + offset;
        writeBackSlowly(thread, mapping, from, from + Math.min(length, mapping.length - offset));
        try (var _ = thread.blocking()) {
          mapping.file.force(false);
        }
      }
    }
  }

  /** Brings every file up to date, as before another process reads them. */
  public void writeBackAll(GuestThread thread) throws PosixException {
    for (Mapping mapping : mappings) {
      writeBackSlowly(thread, mapping, mapping.position, mapping.end());
    }
  }

  void beforeRead(OpenFile file, long position, int count) throws PosixException {
    for (Mapping mapping : mappings) {
      if (mapping.mode == Mode.SHARED && mapping.file.identity().equals(file.identity())) {
        long from = position == Transfers.CURRENT ? file.position() : position;
        writeBack(mapping, Math.max(from, mapping.position), Math.min(from + count, mapping.end()));
      }
    }
  }

  void afterWrite(OpenFile file, long position, byte[] bytes, int count) throws PosixException {
    if (!mappings.isEmpty() && file.isRegular()) {
      spread(
          file,
          position == Transfers.CURRENT ? file.position() - count : position,
          bytes,
          0,
          count,
          null);
    }
  }

  /** Copies bytes that the file now holds into its mappings, but for the one they came from. */
  private synchronized void spread(
      OpenFile file, long position, byte[] bytes, int offset, int count, @Nullable Mapping origin) {
    for (Mapping mapping : mappings) {
      long from = Math.max(position, mapping.position);
      long to = Math.min(position + count, mapping.end());
      if (from < to
          && mapping.mode != Mode.PRIVATE
          && !mapping.equals(origin)
          && mapping.file.identity().equals(file.identity())) {
        store(mapping, from, bytes, offset + (int) (from - position), (int) (to - from));
      }
    }
  }

  private void store(Mapping mapping, long position, byte[] bytes, int offset, int count) {
    memory.write(mapping.addressOf(position), bytes, offset, count);
    if (mapping.mode == Mode.SHARED) {
      memory.write(mapping.addressOf(position) + mapping.length, bytes, offset, count);
    }
  }

  /** With a safepoint between chunks. */
  private void writeBackSlowly(@Nullable GuestThread thread, Mapping mapping, long from, long to)
      throws PosixException {
    for (long at = from; at < to && mapping.mode == Mode.SHARED; at += Transfers.CHUNK) {
      writeBack(mapping, at, Math.min(to, at + Transfers.CHUNK));
      if (thread != null) {
        thread.poll();
      }
    }
  }

  private synchronized void writeBack(Mapping mapping, long from, long to) throws PosixException {
    if (from >= to) {
      return;
    }
    long shadowAddress = mapping.addressOf(from) + mapping.length;
    byte[] current = memory.read(mapping.addressOf(from), (int) (to - from));
    byte[] shadow = memory.read(shadowAddress, current.length);
    if (Arrays.equals(current, shadow) || !mappings.contains(mapping)) {
      return;
    }
    // The changes are laid over the file's present content, so that one write serves them all.
    ByteBuffer merged = ByteBuffer.allocate(current.length);
    mapping.file.readAt(merged, from);
    for (int i = 0; i < merged.position(); i++) {
      if (current[i] != shadow[i]) {
        merged.put(i, current[i]);
      }
    }
    mapping.file.writeAt(merged.flip(), from);
    memory.write(shadowAddress, current, 0, current.length);
    if (mappings.size() > 1) {
      spreadChanges(mapping, from, current, shadow);
    }
  }

  private void spreadChanges(Mapping origin, long from, byte[] current, byte[] shadow) {
    if (mappings.stream()
            .filter(each -> each.file.identity().equals(origin.file.identity()))
            .count()
        < 2) {
      return;
    }
    int start = 0;
    for (int end = 0; end <= current.length; end++) {
      if (end == current.length || current[end] == shadow[end]) {
        if (start < end) {
          spread(origin.file, from + start, current, start, end - start, origin);
        }
        start = end + 1;
      }
    }
  }

  @Override
  public void close() {
    // An interrupted thread would close each file at its first write.
    boolean interrupted = Thread.interrupted();
    for (Mapping mapping : mappings) {
      try {
        writeBackSlowly(null, mapping, mapping.position, mapping.end());
      } catch (PosixException _) {
        // As with a process that ends without msync, there is nobody left to tell.
      }
      mapping.file.unpin();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
