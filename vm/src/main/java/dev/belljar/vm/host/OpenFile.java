package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An open file, device or named pipe. Closing it ends the calls that are blocked on it. */
public final class OpenFile extends PathDescriptor {
  private final FileChannel channel;
  private final int flags;
  private final BasicFileAttributes opened;
  private final Budget written;
  private final List<FileLock> locks = new ArrayList<>();

  /** The last status seen under the file's name, which answers once the name is gone. */
  volatile @Nullable FileStatus lastStatus;

  /** Mappings that need the channel after the guest has closed its descriptor. */
  private int pins;

  private boolean closed;

  private interface Operation {
    long run() throws IOException, PosixException;
  }

  OpenFile(Path path, FileChannel channel, int flags, BasicFileAttributes opened, Budget written) {
    super(path);
    this.channel = channel;
    this.flags = flags;
    this.opened = opened;
    this.written = written;
  }

  public int flags() {
    return flags;
  }

  public boolean isRegular() {
    return opened.isRegularFile();
  }

  /** Equal for two descriptors exactly when they are on the same file. */
  public Object identity() {
    return Objects.requireNonNullElse(opened.fileKey(), path());
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    return (int) attempt(() -> channel.read(into));
  }

  public int readAt(ByteBuffer into, long position) throws PosixException {
    return (int) attempt(() -> channel.read(into, position));
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    if (isCounted()) {
      charge(position(), from.remaining());
    }
    return (int) attempt(() -> channel.write(from));
  }

  public int writeAt(ByteBuffer from, long position) throws PosixException {
    if (isCounted()) {
      charge(position, from.remaining());
    }
    return (int) attempt(() -> channel.write(from, position));
  }

  private boolean isCounted() {
    return isRegular() && !written.isUnlimited();
  }

  /** A hole counts too: not every file system has sparse files. */
  private void charge(long position, int count) throws PosixException {
    written.take(Math.max(0, Math.max(position, 0) - size()));
    written.take(count);
  }

  public long position() throws PosixException {
    return attempt(channel::position);
  }

  public void seek(long position) throws PosixException {
    attempt(() -> channel.position(position).position());
  }

  public long size() throws PosixException {
    return attempt(channel::size);
  }

  /** Cuts or extends the file, and leaves the position alone. */
  public void setSize(long size) throws PosixException {
    if (size < 0 || !OpenFlags.writes(flags)) {
      throw new PosixException(Errno.EINVAL);
    }
    if (size > size()) {
      writeAt(ByteBuffer.allocate(1), size - 1);
    } else {
      long position = position();
      attempt(() -> channel.truncate(size).position(position).position());
    }
  }

  @Override
  public long available() throws PosixException {
    return isRegular()
        ? Math.max(0, size() - position())
        : attempt(() -> Channels.newInputStream(channel).available());
  }

  @Override
  public void force(boolean withMetadata) throws PosixException {
    attempt(
        () -> {
          channel.force(withMetadata);
          return 0;
        });
  }

  /** Takes a lock unless another process, or another isolate, holds one in its way. */
  public synchronized boolean tryLock(long position, long size, boolean shared)
      throws PosixException {
    try {
      FileLock lock = channel.tryLock(position, size, shared);
      return lock != null && locks.add(lock);
    } catch (OverlappingFileLockException e) {
      return false;
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new PosixException(Errno.EINVAL);
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  public synchronized void unlock(long position, long size) {
    for (FileLock lock : List.copyOf(locks)) {
      if (lock.position() == position && lock.size() == size) {
        locks.remove(lock);
        closeQuietly(lock::release);
      }
    }
  }

  /** Keeps the file open, though not its locks, until the matching {@link #unpin}. */
  public synchronized void pin() {
    pins++;
  }

  public synchronized void unpin() {
    if (--pins == 0 && closed) {
      closeQuietly(channel);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (FileLock lock : List.copyOf(locks)) {
      unlock(lock.position(), lock.size());
    }
    if (pins == 0) {
      closeQuietly(channel);
    }
  }

  private static long attempt(Operation operation) throws PosixException {
    try {
      return operation.run();
    } catch (NonReadableChannelException | NonWritableChannelException e) {
      throw new PosixException(Errno.EBADF);
    } catch (IllegalArgumentException e) {
      throw new PosixException(Errno.EINVAL);
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }
}
