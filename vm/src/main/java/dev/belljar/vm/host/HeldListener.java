package dev.belljar.vm.host;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NetworkChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * What a guest with a {@link Tenancy} gets for a listening TCP socket. The real one belongs to a
 * {@link HeldPort}. Polls watch a pipe instead, which holds a byte while there is a connection for
 * this guest, so closing this ends its waits and leaves the port open.
 */
final class HeldListener extends StreamSocket {
  private final Tenancy tenancy;
  private final Pipe bell;
  private final ServerSocketChannel unbound;
  private volatile @Nullable HeldPort port;
  private volatile boolean hasAccepted;

  /** Guarded by the port. */
  private boolean readable;

  private HeldListener(
      HostNetwork network,
      ProtocolFamily family,
      Tenancy tenancy,
      Pipe bell,
      ServerSocketChannel unbound)
      throws IOException {
    super(network, family, bell.source());
    this.tenancy = tenancy;
    this.bell = bell;
    this.unbound = unbound;
  }

  static HeldListener open(HostNetwork network, ProtocolFamily family, Tenancy tenancy)
      throws IOException {
    ServerSocketChannel unbound = ServerSocketChannel.open(family);
    try {
      return new HeldListener(network, family, tenancy, Pipe.open(), unbound);
    } catch (IOException e) {
      closeQuietly(unbound);
      throw e;
    }
  }

  Tenancy tenancy() {
    return tenancy;
  }

  boolean isAwaited() {
    return hasAccepted || !polls.isEmpty();
  }

  @Override
  NetworkChannel socket() {
    HeldPort bound = port;
    return bound == null ? unbound : bound.channel();
  }

  @Override
  boolean listens() {
    return true;
  }

  @Override
  public void bind(InetSocketAddress address) throws PosixException {
    network.guard().checkListen(address);
    synchronized (this) {
      if (port != null || !unbound.isOpen()) throw new PosixException(Errno.EINVAL);
      perform(() -> port = tenancy.ports().seat(this, unbound, address));
    }
  }

  @Override
  public int accept() throws PosixException {
    HeldPort bound = port;
    if (bound == null) throw new PosixException(Errno.EINVAL);
    hasAccepted = true;
    return retry(
        READABLE,
        () -> {
          if (!bell.source().isOpen()) throw new ClosedChannelException();
          SocketChannel accepted = bound.take(this);
          return accepted == null
              ? WOULD_BLOCK
              : network.descriptors().add(new StreamSocket(network, family, accepted));
        });
  }

  void setReadable(boolean wanted) {
    if (readable == wanted) return;
    readable = wanted;
    try {
      ByteBuffer token = ByteBuffer.allocate(1);
      var _ = wanted ? bell.sink().write(token) : bell.source().read(token);
    } catch (IOException _) {
      // The listener is closing, and nobody waits on it any more.
    }
  }

  @Override
  public synchronized void close() {
    HeldPort bound = port;
    if (bound == null) closeQuietly(unbound);
    else bound.remove(this);
    super.close();
    closeQuietly(bell.sink());
  }
}
