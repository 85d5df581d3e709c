package dev.belljar.vm.host.net;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A TCP or Unix-domain socket, which either listens or is one end of a connection. */
public sealed class StreamSocket extends HostSocket permits HeldListener, UnixSocket {
  private static final int SHUT_INPUT = 0;
  private static final int MSG_OOB = 1;
  private static final int POLL_HANG_UP = 16;

  /** Whether the socket was made to listen, and so needs a grant for its own address. */
  private final boolean isServer;

  private volatile @Nullable InetSocketAddress listeningAt;
  private int backlog;

  StreamSocket(int fd, HostNetwork network, short family, boolean isServer) {
    super(fd, network, family);
    this.isServer = isServer;
  }

  /** Null unless the socket listens for TCP. */
  final @Nullable InetSocketAddress listeningAt() {
    return listeningAt;
  }

  @Override
  public void bind(InetSocketAddress address) throws PosixException {
    if (isServer) network.guard.checkListen(address);
    else network.guard.checkSource(address);
    bindTo(SocketAddresses.encode(address, family));
  }

  /** A connection that waits to be accepted holds the kernel's buffers, so backlogs are counted. */
  public synchronized void listen(int wanted) throws PosixException {
    if (family != SocketAddresses.UNIX) {
      // The system would bind it to every address, and to a port that no grant has covered.
      InetSocketAddress address = localAddress();
      if (!isServer || address.getPort() == 0) throw new PosixException(Errno.EINVAL);
      listeningAt = address;
    }
    // The first backlog stays, or connections could wait in one that is no longer counted.
    if (backlog == 0)
      backlog = network.backlogs.takeShare(Math.clamp(wanted, 1, HostNetwork.MAX_BACKLOG));
    Libc.LISTEN.call(fd(), Math.max(backlog, 1));
  }

  /**
   * Returns the descriptor of a new connection.
   *
   * @param peer takes its {@code sockaddr}
   */
  public final int accept(byte[] peer) throws PosixException {
    return network.descriptors.add(
        () -> {
          StreamSocket[] accepted = new StreamSocket[1];
          retry(READABLE, () -> (accepted[0] = take(peer)).fd());
          return accepted[0];
        });
  }

  StreamSocket take(byte[] peer) throws PosixException {
    int fd = (int) Libc.ACCEPT4.callOnce(fd(), peer, new int[] {peer.length}, CLOSE_ON_EXEC);
    StreamSocket connection = connection(fd);
    connection.inherit(this);
    return connection;
  }

  StreamSocket connection(int fd) {
    return new StreamSocket(fd, network, family, false);
  }

  /** Waits for a connection that is under way, and says whether it has been made. */
  public final boolean awaitConnection(long timeoutMillis) throws PosixException {
    int events = await(WRITABLE, timeoutMillis);
    if (events == 0) return false;
    int error = option(SocketOption.SO_ERROR)[0];
    if (error != 0) throw new PosixException(error);
    if ((events & POLL_HANG_UP) != 0) throw new PosixException(Errno.ENOTCONN);
    return true;
  }

  /** Ends input, output or both. That fails for no socket, even one without a connection. */
  public void shutdown(int how) {
    Libc.SHUTDOWN.callQuietly(fd(), how);
  }

  final void shutdownInput() {
    shutdown(SHUT_INPUT);
  }

  public final void sendUrgent(byte value) throws PosixException {
    call(Libc.SENDTO, fd(), new byte[] {value}, 1, MSG_OOB, 0, 0);
  }

  @Override
  protected void dispose() throws PosixException {
    network.backlogs.giveBack(backlog);
    super.dispose();
  }
}
