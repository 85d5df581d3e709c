package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** One version's use of its application's {@link HeldPorts}, and the connections that it got. */
public final class Tenancy {
  private final HeldPorts ports;

  /** Weak, so that a closed connection drops out unasked. An open one has a descriptor. */
  private final Set<SocketChannel> connections = Collections.newSetFromMap(new WeakHashMap<>());

  private volatile boolean stopped;

  public Tenancy(HeldPorts ports) {
    this.ports = ports;
  }

  HeldPorts ports() {
    return ports;
  }

  boolean hasStopped() {
    return stopped;
  }

  synchronized void add(SocketChannel connection) {
    connections.add(connection);
  }

  /** Whether the guest has not only bound a port of its choice, but asked for connections there. */
  public boolean isAccepting() {
    return ports.all().stream().anyMatch(port -> port.isAwaitedBy(this));
  }

  /** Once this returns, new connections go to the next version. To the guest, none come. */
  public void stopAccepting() {
    stopped = true;
    ports.all().forEach(HeldPort::signal);
  }

  /** Whether the guest has closed every connection that it accepted. */
  public synchronized boolean isIdle() {
    return connections.stream().noneMatch(SocketChannel::isOpen);
  }

  /** Makes the guest read the end of each connection. It can still write. */
  public synchronized void endInput() {
    for (SocketChannel connection : connections) {
      try {
        connection.shutdownInput();
      } catch (IOException _) {
        // It has ended already.
      }
    }
  }
}
