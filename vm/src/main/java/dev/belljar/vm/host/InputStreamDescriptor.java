package dev.belljar.vm.host;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Standard input, or the output of a child process. */
final class InputStreamDescriptor extends Descriptor {
  static final InputStream EMPTY = new ByteArrayInputStream(new byte[0]);

  private final InputStream stream;
  private final boolean owned;
  private final HelperThreads helpers;
  private volatile @Nullable Future<Integer> pending;

  /** Closing the descriptor closes the stream only if it is {@code owned}. */
  InputStreamDescriptor(InputStream stream, boolean owned, HelperThreads helpers) {
    this.stream = stream;
    this.owned = owned;
    this.helpers = helpers;
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    int count;
    if (stream instanceof ByteArrayInputStream || hasBytesInSystem()) {
      try {
        count = fill(into);
      } catch (IOException e) {
        throw PosixException.of(e);
      }
    } else {
      Future<Integer> read = helpers.start(() -> fill(into));
      pending = read;
      count = helpers.await(read);
    }
    into.position(into.position() + Math.max(count, 0));
    return count < 0 ? END : count;
  }

  /** Whether a read is sure to return at once. An embedder's stream promises nothing. */
  private boolean hasBytesInSystem() {
    try {
      return stream instanceof FileInputStream && stream.available() > 0;
    } catch (IOException e) {
      return false;
    }
  }

  private int fill(ByteBuffer into) throws IOException {
    return stream.read(into.array(), into.position(), into.remaining());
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
