package dev.belljar.vm.host;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one guest's sockets, pipes and polls, and answers its questions about the network. */
public final class HostNetwork {
  private static final int MAX_IDLE_WAITERS = 8;
  private static final String LOOPBACK_NAME = "localhost";

  private final Host host;
  private final NetGuard guard;

  // A blocked call borrows a poll, so their number follows the threads and not the sockets.
  private final Deque<EventPoll> idleWaiters = new ArrayDeque<>();
  private boolean closed;

  HostNetwork(Host host) {
    this.host = host;
    this.guard = new NetGuard(host);
  }

  NetGuard guard() {
    return guard;
  }

  HostFiles files() {
    return host.files();
  }

  DescriptorTable descriptors() {
    return host.descriptors();
  }

  public static boolean supportsIpv6() {
    try (var _ = DatagramChannel.open(StandardProtocolFamily.INET6)) {
      return true;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  /** Returns the descriptor of a TCP or Unix-domain socket. */
  public int openStream(ProtocolFamily family, boolean listener) throws PosixException {
    Tenancy tenancy = host.access().tenancy();
    if (listener && tenancy != null && family != StandardProtocolFamily.UNIX) {
      return add(() -> HeldListener.open(this, family, tenancy));
    }
    return add(
        () ->
            new StreamSocket(
                this,
                family,
                listener ? ServerSocketChannel.open(family) : SocketChannel.open(family)));
  }

  public int openDatagram(ProtocolFamily family) throws PosixException {
    return add(() -> new DatagramEndpoint(this, family));
  }

  private int add(HostSocket.Question opening) throws PosixException {
    return descriptors().add((Descriptor) HostSocket.ask(opening).orElseThrow());
  }

  /** Returns the descriptors for reading and for writing, in that order. */
  public int[] openPipe(boolean blocking) throws PosixException {
    Pipe pipe = PipeEnds.newPipe();
    PipeEnds source = new PipeEnds(this, pipe, true, false);
    PipeEnds sink = new PipeEnds(this, pipe, false, true);
    source.setBlocking(blocking);
    sink.setBlocking(blocking);
    int reading = -1;
    try {
      reading = descriptors().add(source);
      return new int[] {reading, descriptors().add(sink)};
    } catch (PosixException e) {
      sink.close();
      if (reading >= 0) {
        descriptors().close(reading);
      }
      throw e;
    }
  }

  /** Returns a descriptor that a write makes readable. It never blocks. */
  public int openSignal() throws PosixException {
    PipeEnds signal = new PipeEnds(this, PipeEnds.newPipe(), true, true);
    signal.setBlocking(false);
    return descriptors().add(signal);
  }

  public int openPoll() throws PosixException {
    return descriptors().add(new EventPoll());
  }

  /** Waits for an event on any of the descriptors, and returns how many have one or are closed. */
  public int await(List<Selectable> members, int events, long timeoutMillis) throws PosixException {
    EventPoll waiter = borrowWaiter();
    try {
      for (Selectable member : members) {
        waiter.watch(member, 0, events);
      }
      int ready = waiter.await(members.size(), timeoutMillis, members).size();
      return ready == 0 && EventPoll.anyClosed(members) ? 1 : ready;
    } catch (PosixException e) {
      if (e.errno() == Errno.EBADF && EventPoll.anyClosed(members)) {
        return 1;
      }
      throw e;
    } finally {
      members.forEach(waiter::remove);
      if (!keep(waiter)) {
        waiter.close();
      }
    }
  }

  private EventPoll borrowWaiter() throws PosixException {
    synchronized (this) {
      if (!idleWaiters.isEmpty()) {
        return idleWaiters.pop();
      }
    }
    return new EventPoll();
  }

  private synchronized boolean keep(EventPoll waiter) {
    return !closed && idleWaiters.size() < MAX_IDLE_WAITERS && idleWaiters.offerFirst(waiter);
  }

  synchronized void close() {
    closed = true;
    idleWaiters.forEach(EventPoll::close);
    idleWaiters.clear();
  }

  public List<InetAddress> lookUp(String name) throws PosixException {
    return guard.lookUp(name);
  }

  /** The name of an address, or null if it has none that the guest may know. */
  public @Nullable String nameOf(InetAddress address) throws PosixException {
    // The system often knows a loopback address by the machine's name.
    if (address.isLoopbackAddress() && !host.access().grants().all()) {
      return LOOPBACK_NAME;
    }
    if (!guard.coversHost(address)) {
      return null;
    }
    String name = host.helpers().call(address::getHostName);
    return name.equals(address.getHostAddress()) ? null : name;
  }

  /** A guest under grants is not told the machine's name. */
  public String localName() throws PosixException {
    if (host.access().grants().all()) {
      try {
        return host.helpers().call(() -> InetAddress.getLocalHost().getHostName());
      } catch (PosixException e) {
        if (e.errno() == Errno.ECANCELED) {
          throw e;
        }
      }
    }
    return LOOPBACK_NAME;
  }

  public boolean isReachable(InetAddress address, int timeoutMillis) throws PosixException {
    if (!guard.coversHost(address)) {
      throw PosixException.denied("--allow-net=" + address.getHostAddress());
    }
    return host.helpers().call(() -> address.isReachable(timeoutMillis));
  }

  /** A guest with no grant for the network sees only the loopback interface. */
  public List<NetworkInterface> interfaces() throws PosixException {
    List<NetworkInterface> visible = new ArrayList<>();
    HostSocket.perform(
        () -> {
          for (NetworkInterface device :
              Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (guard.grantsAnything() || device.isLoopback()) {
              visible.add(device);
            }
          }
        });
    return visible;
  }
}
