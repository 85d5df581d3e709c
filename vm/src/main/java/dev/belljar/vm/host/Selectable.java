package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A socket or pipe, whose readiness can be awaited. The host's channel never blocks: a descriptor
 * in blocking mode waits on a selector and tries again, which closing it or a kill can always end.
 */
public abstract class Selectable extends Descriptor {
  // The events of poll and epoll.
  public static final int READABLE = 1;
  public static final int WRITABLE = 4;

  /** As a timeout. */
  public static final long FOREVER = -1;

  final HostNetwork network;

  /** Every poll that has a key for the channel. The system's descriptor outlives its last key. */
  final Set<EventPoll> polls = ConcurrentHashMap.newKeySet();

  private volatile boolean blocking = true;

  /** One try at a transfer, which returns {@link #WOULD_BLOCK} if it has to be repeated. */
  interface Attempt {
    int run() throws IOException, PosixException;
  }

  Selectable(HostNetwork network) {
    this.network = network;
  }

  abstract SelectableChannel channel();

  public final void setBlocking(boolean blocking) {
    this.blocking = blocking;
  }

  /**
   * Waits for any of the events, and says whether one came. A closed descriptor is always ready.
   */
  public final boolean await(int events, long timeoutMillis) throws PosixException {
    return network.await(List.of(this), events, timeoutMillis) > 0;
  }

  /** Repeats an attempt until it goes through, or just once if the descriptor may not block. */
  final int retry(int events, Attempt attempt) throws PosixException {
    try {
      int result = attempt.run();
      while (result == WOULD_BLOCK && blocking) {
        await(events, FOREVER);
        result = attempt.run();
      }
      return result;
    } catch (IOException e) {
      throw PosixException.of(e);
    } catch (IllegalStateException e) {
      throw new PosixException(Errno.ENOTCONN);
    } catch (IllegalArgumentException e) {
      throw new PosixException(Errno.EINVAL);
    }
  }

  final int readFrom(ReadableByteChannel source, ByteBuffer into) throws PosixException {
    return retry(READABLE, () -> progress(source.read(into)));
  }

  final int writeTo(WritableByteChannel target, ByteBuffer from) throws PosixException {
    return from.hasRemaining() ? retry(WRITABLE, () -> progress(target.write(from))) : 0;
  }

  static int progress(int count) {
    return count == 0 ? WOULD_BLOCK : count;
  }

  @Override
  public void close() {
    retire(channel());
  }

  final void retire(SelectableChannel channel) {
    closeQuietly(channel);
    for (EventPoll poll : polls) {
      poll.forget(this, channel);
    }
  }
}
