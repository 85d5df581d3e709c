package dev.belljar.vm.host;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a file descriptor refers to. An operation that makes no sense for a kind fails as it does on
 * Linux, so a guest gains nothing by passing the wrong number.
 */
public abstract class Descriptor {
  /** From {@link #read}: the stream has ended. */
  public static final int END = -1;

  /** From a transfer that is not allowed to block: it would have had to. */
  public static final int WOULD_BLOCK = -2;

  /** How many numbers refer to this. Guarded by the table. */
  int references;

  /** Fills some of a buffer that has room, and returns the count or one of the codes above. */
  public int read(ByteBuffer into) throws PosixException {
    throw new PosixException(Errno.EBADF);
  }

  /** Takes some of a buffer, and returns the count or {@link #WOULD_BLOCK}. */
  public int write(ByteBuffer from) throws PosixException {
    throw new PosixException(Errno.EBADF);
  }

  /** How many bytes can be read without blocking, as far as is known. */
  public long available() throws PosixException {
    return 0;
  }

  /** Waits until what was written has reached the device. */
  public void force(boolean withMetadata) throws PosixException {
    throw new PosixException(Errno.EINVAL);
  }

  /** Releases the host's resources and ends every call that waits on them. May be repeated. */
  public abstract void close();

  /** Closes something whose failure to close nobody could act on. */
  static void closeQuietly(@Nullable Closeable resource) {
    try {
      if (resource != null) {
        resource.close();
      }
    } catch (IOException _) {
      // The system releases the descriptor even when it reports an error.
    }
  }
}
