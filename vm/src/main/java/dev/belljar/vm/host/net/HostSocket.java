package dev.belljar.vm.host.net;

import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;

/** What all kinds of socket share: an address and options. */
public abstract sealed class HostSocket extends SystemDescriptor
    permits StreamSocket, DatagramEndpoint {
  final HostNetwork network;
  final short family;
  private volatile boolean lingers;

  HostSocket(int fd, HostNetwork network, short family) {
    super(fd, network.calls);
    this.network = network;
    this.family = family;
  }

  public abstract void bind(InetSocketAddress address) throws PosixException;

  final void bindTo(byte[] address) throws PosixException {
    Libc.BIND.call(fd(), address, address.length);
  }

  /** Fails with {@code EINPROGRESS} if the socket may not block and the connection is under way. */
  public final void connect(InetSocketAddress address) throws PosixException {
    network.guard.checkDestination(address);
    connectTo(SocketAddresses.encode(address, family));
  }

  final void connectTo(byte[] address) throws PosixException {
    call(Libc.CONNECT, fd(), address, address.length);
  }

  /** The wildcard address and port zero until the socket is bound. */
  public final InetSocketAddress localAddress() throws PosixException {
    return SocketAddresses.decode(address(Libc.GETSOCKNAME));
  }

  public final InetSocketAddress remoteAddress() throws PosixException {
    return SocketAddresses.decode(address(Libc.GETPEERNAME));
  }

  final byte[] address(Libc function) throws PosixException {
    byte[] address = new byte[SocketAddresses.STORAGE_SIZE];
    function.call(fd(), address, new int[] {address.length});
    return address;
  }

  /** The words of an option's value. Most have one. */
  public final int[] option(SocketOption option) throws PosixException {
    int[] value = new int[3];
    Libc.GETSOCKOPT.call(
        fd(), option.level, option.number, value, new int[] {value.length * Integer.BYTES});
    return value;
  }

  /** A time to linger is in seconds, or negative for none. */
  public final void setOption(SocketOption option, int wanted) throws PosixException {
    int[] value =
        switch (option) {
          case SO_LINGER -> new int[] {wanted < 0 ? 0 : 1, Math.max(wanted, 0)};
          case SO_SNDBUF, SO_RCVBUF -> new int[] {Math.clamp(wanted, 0, network.maxBuffer)};
          default -> new int[] {wanted};
        };
    if (option == SocketOption.SO_LINGER && wanted > 0) lingers = true;
    Libc.SETSOCKOPT.call(fd(), option.level, option.number, value, value.length * Integer.BYTES);
  }

  /** A connection takes its listener's options. */
  final void inherit(HostSocket listener) {
    lingers = listener.lingers;
  }

  /** A close that lingers is a blocking call. Like a process that exits, a dead guest does not. */
  @Override
  protected void dispose() throws PosixException {
    AtomicBoolean closed = new AtomicBoolean();
    try {
      if (lingers) calls.run(null, () -> closed.getAndSet(true) ? 0 : Libc.CLOSE.callOnce(fd()));
    } finally {
      if (!closed.get()) {
        if (lingers) setOption(SocketOption.SO_LINGER, -1);
        super.dispose();
      }
    }
  }
}
