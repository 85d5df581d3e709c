package dev.belljar.vm.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Standard output or error, or the input of a child process. */
final class OutputStreamDescriptor extends Descriptor {
  static final OutputStream DISCARD = OutputStream.nullOutputStream();

  /** In place of the number of a standard stream: the stream belongs to a child process. */
  static final int CHILD = -1;

  /** Less than any pipe holds. Short runs stay below it, and never pay for a channel. */
  private static final int SURELY_FITS = 4096;

  private final OutputStream stream;
  private final int number;
  private final Host host;
  private long sent;
  private @Nullable FileChannel pipe;
  private boolean closed;

  /** A child's stream closes with the descriptor, and does not count as output. */
  OutputStreamDescriptor(OutputStream stream, int number, Host host) {
    this.stream = stream;
    this.number = number;
    this.host = host;
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    int wanted = from.remaining();
    int count = number == CHILD ? wanted : (int) host.output().takeUpTo(wanted);
    try {
      if (stream instanceof ByteArrayOutputStream || stream.equals(DISCARD)) {
        send(from, count);
      } else if (number != CHILD && host.access().inheritsStreams()) {
        sendInherited(from, count);
      } else {
        host.helpers().call(() -> send(from, count));
      }
    } catch (IOException e) {
      throw PosixException.of(e);
    }
    if (count < wanted) {
      throw host.outputExceeded();
    }
    from.position(from.limit());
    return count;
  }

  private int send(ByteBuffer from, int count) throws IOException {
    stream.write(from.array(), from.position(), count);
    stream.flush();
    return count;
  }

  /**
   * The process's own streams are too busy for a hand-off at each write. What can block for good is
   * a pipe, and a second channel to it can be closed under a writer without harm to the host.
   */
  private void sendInherited(ByteBuffer from, int count) throws IOException {
    FileChannel channel = pipeFor(count);
    if (channel == null) {
      send(from, count);
      return;
    }
    for (ByteBuffer rest = from.slice(from.position(), count); rest.hasRemaining(); ) {
      channel.write(rest);
    }
  }

  private synchronized @Nullable FileChannel pipeFor(int count) throws ClosedChannelException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (sent <= SURELY_FITS && sent + count > SURELY_FITS) {
      try {
        Path link = Path.of("/proc/self/fd", Integer.toString(number));
        if (Files.readSymbolicLink(link).toString().startsWith("pipe:")) {
          pipe = FileChannel.open(link, StandardOpenOption.WRITE);
        }
      } catch (IOException _) {
        // Without /proc the stream is all there is.
      }
    }
    sent += count;
    return pipe;
  }

  @Override
  public synchronized void close() {
    closeQuietly(pipe);
    if (number == CHILD && !closed) {
      // Closing a buffered stream waits for a blocked writer, which a kill must not do.
      Thread.ofPlatform().daemon().name("belljar-io").start(() -> closeQuietly(stream));
    }
    closed = true;
  }
}
