package dev.belljar.vm.host.stream;

import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a file descriptor refers to. An operation that makes no sense for a kind fails as it does on
 * Linux, so a guest gains nothing by passing the wrong number.
 *
 * <p>A descriptor counts its users: each number in the table, and each call that is under way. It
 * is disposed of when the last one closes it. Before that the system could give its number to
 * another isolate's file, in the middle of a call.
 */
public abstract class Descriptor implements AutoCloseable {
  /** In place of a position: the descriptor's own, which advances. */
  public static final long CURRENT = -1;

  private final AtomicInteger users = new AtomicInteger(1);

  /** Returns the count, which is zero at the end. */
  public int read(long pointer, int length, long position) throws PosixException {
    throw new PosixException(Errno.EBADF);
  }

  /** Returns the count, which may be short. */
  public int write(long pointer, int length, long position) throws PosixException {
    throw new PosixException(Errno.EBADF);
  }

  /** Writes bytes of the host's own, all of them. */
  public final void write(byte[] bytes) throws PosixException {
    long copy = Raw.UNSAFE.allocateMemory(bytes.length);
    try {
      Raw.copy(bytes, copy, bytes.length);
      writeFully(copy, bytes.length);
    } finally {
      Raw.UNSAFE.freeMemory(copy);
    }
  }

  public final void writeFully(long pointer, int length) throws PosixException {
    for (int done = 0; done < length; ) done += write(pointer + done, length - done, CURRENT);
  }

  /** How many bytes can be read without blocking, as far as is known. */
  public long available() throws PosixException {
    return 0;
  }

  /** Whether a transfer may wait for somebody else, and so for any length of time. */
  public boolean mayBlock() {
    return true;
  }

  /** This descriptor as one of a kind, or null if it is of another. */
  public <T extends Descriptor> @Nullable T asOrNull(Class<T> kind) {
    return kind.isInstance(this) ? kind.cast(this) : null;
  }

  /** This descriptor as one of a kind. If it is of another, the call fails with the errno. */
  public final <T extends Descriptor> T as(Class<T> kind, int errno) throws PosixException {
    T view = asOrNull(kind);
    if (view == null) throw new PosixException(errno);
    return view;
  }

  public final boolean isOpen() {
    return users.get() > 0;
  }

  /** Adds a user, who must close the descriptor. Returns false if it is too late for that. */
  public final boolean tryRetain() {
    for (int count = users.get(); count > 0; count = users.get())
      if (users.compareAndSet(count, count + 1)) return true;
    return false;
  }

  @Override
  public final void close() throws PosixException {
    if (users.decrementAndGet() == 0) dispose();
  }

  public final void closeQuietly() {
    try {
      close();
    } catch (PosixException _) {
      // The system releases a descriptor even when it reports an error.
    }
  }

  /** Releases what the host holds for it. */
  protected void dispose() throws PosixException {}
}
