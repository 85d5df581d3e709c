package dev.belljar.vm.memory;

import static java.nio.file.StandardOpenOption.*;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Address space for one isolate: a private mapping of a sparse file. The system zeroes it and
 * commits only the pages that are touched, whereas {@code malloc} may hand back old host data.
 */
public final class Block implements AutoCloseable {
  /** Makes blocks with some initial content. */
  public interface Source {
    Block map(long size) throws IOException;
  }

  private final Runnable unmap;
  private final Memory memory;

  /**
   * Maps a file whose start is the block's initial content.
   *
   * @param file open for reading and writing; it is extended if need be, but never changed
   * @param size a power of two
   */
  public Block(FileChannel file, long size) throws IOException {
    this(file, size, /* closeable= */ true);
  }

  /** A block that is not closed, but unmapped once it is unreachable. */
  public static Block whileReachable(FileChannel file, long size) throws IOException {
    return new Block(file, size, /* closeable= */ false);
  }

  @SuppressWarnings("MustBeClosedChecker") // By close.
  private Block(FileChannel file, long size, boolean closeable) throws IOException {
    long reachable = size + Layout.MAX_FIELD_OFFSET + Memory.CARD_SIZE;
    long mapped = reachable + (reachable >>> Memory.CARD_SHIFT) + 1;
    long base;
    if (closeable && mapped <= Integer.MAX_VALUE) {
      // Closing a shared arena would stop each thread of the host in turn.
      MappedByteBuffer buffer = file.map(FileChannel.MapMode.PRIVATE, 0, mapped);
      base = MemorySegment.ofBuffer(buffer).address();
      unmap = () -> Raw.UNSAFE.invokeCleaner(buffer);
    } else {
      Arena arena = closeable ? Arena.ofShared() : Arena.ofAuto();
      base = file.map(FileChannel.MapMode.PRIVATE, 0, mapped, arena).address();
      unmap = arena::close;
    }
    memory = new Memory(base, size, base + reachable);
  }

  public static Block zeroed(long size) throws IOException {
    try (FileChannel file = openScratchFile()) {
      return new Block(file, size);
    }
  }

  /** Opens an empty file that vanishes once it is closed and unmapped. */
  public static FileChannel openScratchFile() throws IOException {
    // Files.createTempFile would first seed a SecureRandom, which costs more than starting a guest.
    String name = "belljar-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    return FileChannel.open(
        Path.of(System.getProperty("java.io.tmpdir"), name),
        Set.of(CREATE_NEW, READ, WRITE, SPARSE, DELETE_ON_CLOSE));
  }

  public Memory memory() {
    return memory;
  }

  /** Every thread must have left the block: one late store would crash the host. */
  @Override
  public void close() {
    unmap.run();
  }
}
