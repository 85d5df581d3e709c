package dev.belljar.vm.host.net;

import dev.belljar.vm.host.stream.Descriptor;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/** One version's use of its application's {@link HeldPorts}, and the connections that it got. */
public final class Tenancy {
  private final HeldPorts ports;

  /** Weak, so that a closed connection drops out unasked. An open one has a descriptor. */
  private final Set<StreamSocket> connections = Collections.newSetFromMap(new WeakHashMap<>());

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

  synchronized void add(StreamSocket connection) {
    connections.add(connection);
  }

  /** Whether the guest has not only bound a port of its choice, but asked for connections there. */
  public boolean isAccepting() {
    return ports.all().stream().anyMatch(port -> port.isAwaitedBy(this));
  }

  /** Once this returns, new connections go to the next version. To the guest, none come. */
  public void stopAccepting() {
    stopped = true;
    ports.all().forEach(HeldPort::assignTurn);
  }

  /** Whether the guest has closed every connection that it accepted. */
  public synchronized boolean isIdle() {
    return connections.stream().noneMatch(Descriptor::isOpen);
  }

  /** Makes the guest read the end of each connection. It can still write. */
  public void endInput() {
    List<StreamSocket> all;
    synchronized (this) {
      all = List.copyOf(connections);
    }
    for (StreamSocket connection : all) {
      if (!connection.tryRetain()) continue;
      connection.shutdownInput();
      connection.closeQuietly();
    }
  }
}
