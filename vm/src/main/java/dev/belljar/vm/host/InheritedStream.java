package dev.belljar.vm.host;

import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One of the host process's standard streams: a terminal, pipe, socket or file.
 *
 * <p>Closing a channel gets a blocked thread out of the system call, whatever the descriptor is. It
 * would also close the descriptor, but it leaves that to the stream that it came from, and ours
 * declines. So a kill ends the call, and the host can still report it.
 */
abstract sealed class InheritedStream extends Descriptor permits InheritedInput, InheritedOutput {
  private static final long RETRY_NANOS = 1_000_000;

  private @Nullable FileChannel channel;
  private boolean closed;

  abstract FileChannel open();

  final synchronized FileChannel channel() throws ClosedChannelException {
    if (closed) throw new ClosedChannelException();
    if (channel == null) channel = open();
    return channel;
  }

  /** For when nothing has moved: whoever shares the descriptor has made it non-blocking. */
  static void pause() {
    LockSupport.parkNanos(RETRY_NANOS);
  }

  @Override
  public final synchronized void close() {
    closed = true;
    closeQuietly(channel);
  }
}
