package dev.belljar.vm.host;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The listening sockets of one application, which outlive the isolates that opened them. */
public final class HeldPorts implements AutoCloseable {
  private final Map<InetSocketAddress, HeldPort> ports = new HashMap<>();
  private boolean closed;

  /**
   * Seats a listener at the port with this address. If there is none, its channel is bound and
   * becomes one. So a guest that binds an address twice is refused by the system, as ever.
   */
  synchronized HeldPort seat(
      HeldListener listener, ServerSocketChannel unbound, InetSocketAddress address)
      throws IOException {
    if (closed) throw new ClosedChannelException();
    ports.values().removeIf(HeldPort::isClosed);
    HeldPort port = ports.get(address);
    if (port != null && !port.isUsedBy(listener.tenancy())) {
      Descriptor.closeQuietly(unbound);
    } else {
      unbound.bind(address, StreamSocket.BACKLOG);
      // No later version can ask for a port that the system picked.
      port = HeldPort.open(unbound, address.getPort() != 0);
      ports.put(new InetSocketAddress(address.getAddress(), unbound.socket().getLocalPort()), port);
    }
    port.add(listener);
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
