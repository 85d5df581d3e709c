package dev.belljar.vm.snapshot;

import dev.belljar.vm.memory.Block;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.List;

/**
 * A frozen block as a nameless file. Each isolate maps it privately, so all share the pages that
 * they only read, and none can leave anything for the next.
 */
final class SnapshotFile implements Block.Source, AutoCloseable {
  private final long[] ranges;
  private final Block pristine;
  private FileChannel file;
  private boolean closed;

  SnapshotFile(List<Extent> extents, long end) {
    ranges = new long[2 * extents.size()];
    for (int i = 0; i < extents.size(); i++) {
      ranges[2 * i] = extents.get(i).address();
      ranges[2 * i + 1] = extents.get(i).address() + extents.get(i).length();
    }
    try {
      file = write(extents);
      pristine = Block.whileReachable(file, Long.highestOneBit(end) * 2);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Could not put a snapshot into the host's temporary folder: " + e, e);
    }
  }

  private static FileChannel write(List<Extent> extents) throws IOException {
    FileChannel file = Block.openScratchFile();
    try {
      for (Extent each : extents) {
        ByteBuffer bytes = ByteBuffer.wrap(each.array(), each.offset(), each.length()).slice();
        while (bytes.hasRemaining()) file.write(bytes, each.address() + bytes.position());
      }
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** A mapping that nobody writes to. */
  Block pristine() {
    return pristine;
  }

  /** An interrupt closes a channel for all its users, so the file is written again if need be. */
  @Override
  public synchronized Block map(long size) throws IOException {
    if (closed) throw new IllegalStateException("The snapshot is closed");
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          if (!file.isOpen()) file = write(Extent.copy(pristine.memory(), ranges));
          return new Block(file, size);
        } catch (ClosedChannelException byInterrupt) {
          // Again.
        }
      }
    } finally {
      if (interrupted) Thread.currentThread().interrupt();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
