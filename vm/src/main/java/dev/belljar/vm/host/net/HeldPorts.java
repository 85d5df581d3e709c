package dev.belljar.vm.host.net;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The listening sockets of one application, which outlive the isolates that opened them. */
public final class HeldPorts implements AutoCloseable {
  private final Map<InetSocketAddress, HeldPort> ports = new HashMap<>();
  private boolean closed;

  /**
   * Seats a listener at the port with this address. If there is none, its socket is bound and
   * becomes one. So a guest that binds an address twice is refused by the system, as ever.
   */
  synchronized HeldPort seat(HeldListener listener, InetSocketAddress address)
      throws PosixException {
    if (closed) throw new PosixException(Errno.ECANCELED);
    ports.values().removeIf(HeldPort::isClosed);
    HeldPort port = ports.get(address);
    if (port != null && !port.isUsedBy(listener.tenancy())) {
      port.add(listener);
      return port;
    }
    listener.bindTo(SocketAddresses.encode(address, listener.family));
    // No later version can ask for a port that the system picked.
    port = new HeldPort(listener, address.getPort() != 0);
    ports.put(new InetSocketAddress(address.getAddress(), listener.localAddress().getPort()), port);
    return port;
  }

  synchronized List<HeldPort> all() {
    return List.copyOf(ports.values());
  }

  /** Gives up the ports that nobody has listened on for so long. */
  public synchronized void closeVacant(Duration time) {
    for (HeldPort port : ports.values()) if (port.isVacantFor(time)) port.close();
  }

  @Override
  public synchronized void close() {
    closed = true;
    ports.values().forEach(HeldPort::close);
    ports.clear();
  }
}
