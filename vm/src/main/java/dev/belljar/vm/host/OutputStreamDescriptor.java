package dev.belljar.vm.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Standard output or error, or the input of a child process. */
final class OutputStreamDescriptor extends Descriptor {
  static final OutputStream DISCARD = OutputStream.nullOutputStream();

  private final OutputStream stream;
  private final boolean owned;
  private final Host host;

  /** An {@code owned} stream is a child's: it closes with the descriptor and is not output. */
  OutputStreamDescriptor(OutputStream stream, boolean owned, Host host) {
    this.stream = stream;
    this.owned = owned;
    this.host = host;
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    int wanted = from.remaining();
    int count = owned ? wanted : (int) host.output().takeUpTo(wanted);
    if (writesDirectly()) {
      try {
        send(from, count);
      } catch (IOException e) {
        throw PosixException.of(e);
      }
    } else {
      host.helpers().call(() -> send(from, count));
    }
    if (count < wanted) {
      throw host.outputExceeded();
    }
    from.position(from.limit());
    return count;
  }

  /** Memory never blocks, and the process's own streams are too busy for a hand-off per write. */
  private boolean writesDirectly() {
    return stream instanceof ByteArrayOutputStream
        || stream.equals(DISCARD)
        || (!owned && host.access().inheritsStreams());
  }

  private int send(ByteBuffer from, int count) throws IOException {
    stream.write(from.array(), from.position(), count);
    stream.flush();
    return count;
  }

  @Override
  public void close() {
    if (owned) {
      // Closing a buffered stream waits for a blocked writer, which a kill must not do.
      Thread.startVirtualThread(() -> closeQuietly(stream));
    }
  }
}
