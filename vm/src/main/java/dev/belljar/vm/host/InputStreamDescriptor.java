package dev.belljar.vm.host;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** An embedder's stream for standard input, or the output of a child process. */
final class InputStreamDescriptor extends Descriptor {
  static final InputStream EMPTY = new ByteArrayInputStream(new byte[0]);

  private final InputStream stream;
  private final boolean owned;
  private final HelperThreads helpers;
  private volatile @Nullable Future<Integer> pending;

  /** Bytes that the system is known to have ready. */
  private int promised;

  /** Closing the descriptor closes the stream only if it is {@code owned}. */
  InputStreamDescriptor(InputStream stream, boolean owned, HelperThreads helpers) {
    this.stream = stream;
    this.owned = owned;
    this.helpers = helpers;
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    int count = readWithoutWaiting(into);
    return count != WOULD_BLOCK ? count : readOnHelper(into);
  }

  /** Only memory and the system can promise that. An embedder's stream promises nothing. */
  private synchronized int readWithoutWaiting(ByteBuffer into) throws PosixException {
    try {
      if (promised <= 0 && stream instanceof FileInputStream) {
        promised = availableOrZero();
      }
      if (promised <= 0 && !(stream instanceof ByteArrayInputStream)) {
        return WOULD_BLOCK;
      }
      byte[] bytes = new byte[into.remaining()];
      int count = stream.read(bytes, 0, bytes.length);
      promised = count < 0 ? 0 : Math.max(0, promised - count);
      into.put(bytes, 0, Math.max(count, 0));
      return count;
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  private int availableOrZero() {
    try {
      return stream.available();
    } catch (IOException e) {
      return 0;
    }
  }

  /** The helper gets a buffer of its own, since it may still write to it once it is abandoned. */
  private int readOnHelper(ByteBuffer into) throws PosixException {
    byte[] bytes = new byte[into.remaining()];
    Future<Integer> read = helpers.start(() -> stream.read(bytes));
    pending = read;
    int count = helpers.await(read);
    if (count < 0) {
      return END;
    }
    into.put(bytes, 0, count);
    return count;
  }

  @Override
  public long available() throws PosixException {
    if (!(stream instanceof ByteArrayInputStream || stream instanceof FileInputStream)) {
      return helpers.call(stream::available);
    }
    try {
      return stream.available();
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  @Override
  public void close() {
    Future<Integer> read = pending;
    if (read != null) {
      read.cancel(true);
    }
    if (owned) {
      closeQuietly(stream);
    }
  }
}
