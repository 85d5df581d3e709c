package dev.belljar.vm.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** An embedder's stream for standard output or error, or the input of a child process. */
final class OutputStreamDescriptor extends Descriptor {
  static final OutputStream DISCARD = OutputStream.nullOutputStream();

  private final OutputStream stream;
  private final boolean owned;
  private final HelperThreads helpers;
  private boolean closed;

  /** Closing the descriptor closes the stream only if it is {@code owned}. */
  OutputStreamDescriptor(OutputStream stream, boolean owned, HelperThreads helpers) {
    this.stream = stream;
    this.owned = owned;
    this.helpers = helpers;
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    // A helper gets bytes of its own, since it may still read them once it is abandoned.
    byte[] bytes = new byte[from.remaining()];
    from.get(bytes);
    if (stream instanceof ByteArrayOutputStream memory) memory.writeBytes(bytes);
    else if (!stream.equals(DISCARD)) return helpers.call(() -> send(bytes));
    return bytes.length;
  }

  private int send(byte[] bytes) throws IOException {
    stream.write(bytes, 0, bytes.length);
    stream.flush();
    return bytes.length;
  }

  @Override
  public synchronized void close() {
    if (owned && !closed) {
      // Closing a buffered stream waits for a blocked writer, which a kill must not do.
      Thread.ofPlatform().daemon().name("belljar-io").start(() -> closeQuietly(stream));
    }
    closed = true;
  }
}
