package dev.belljar.vm.host.net;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * What a guest with a {@link Tenancy} gets for a listening TCP socket. Once bound, it shares the
 * socket of a {@link HeldPort}. Polls watch a gate instead: an {@code epoll} instance that has the
 * socket as its member only while it is this guest's turn.
 */
final class HeldListener extends StreamSocket {
  private final Tenancy tenancy;
  private final EventPoll gate;
  private volatile @Nullable HeldPort port;
  private volatile boolean isAwaited;

  /** Guarded by the port. */
  private boolean isOpen;

  HeldListener(int fd, HostNetwork network, short family, Tenancy tenancy, EventPoll gate) {
    super(fd, network, family, true);
    this.tenancy = tenancy;
    this.gate = gate;
  }

  Tenancy tenancy() {
    return tenancy;
  }

  boolean isAwaited() {
    return isAwaited;
  }

  @Override
  public int pollableFd() {
    isAwaited = true;
    return gate.fd();
  }

  /** The socket never blocks, or an old version could wait in it and take a connection. */
  @Override
  protected boolean isShared() {
    return true;
  }

  @Override
  public synchronized void bind(InetSocketAddress address) throws PosixException {
    network.guard.checkListen(address);
    if (port != null) throw new PosixException(Errno.EINVAL);
    port = tenancy.ports().seat(this, address);
  }

  /** Connections wait in the backlog while one version takes over from another, so it is long. */
  @Override
  public synchronized void listen(int wanted) throws PosixException {
    super.listen(HostNetwork.MAX_BACKLOG);
    HeldPort bound = port;
    if (bound != null) bound.assignTurn();
  }

  @Override
  StreamSocket take(byte[] peer) throws PosixException {
    HeldPort bound = port;
    if (bound == null) throw new PosixException(Errno.EINVAL);
    isAwaited = true;
    synchronized (bound) {
      if (!isOpen) throw new PosixException(Errno.EAGAIN);
      StreamSocket connection = super.take(peer);
      tenancy.add(connection);
      return connection;
    }
  }

  void setOpen(boolean wanted) {
    if (isOpen == wanted) return;
    try {
      gate.control(wanted ? EventPoll.ADD : EventPoll.REMOVE, fd(), READABLE, 0);
      isOpen = wanted;
    } catch (PosixException _) {
      // The kernel is out of memory. The next change of turn tries again.
    }
  }

  /** The port must go on listening for the next version. */
  @Override
  public void shutdown(int how) {}

  @Override
  protected void dispose() throws PosixException {
    HeldPort bound = port;
    if (bound != null) bound.remove(this);
    gate.closeQuietly();
    super.dispose();
  }
}
