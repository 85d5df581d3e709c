package dev.belljar.vm.host;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.nio.channels.SelectableChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A UDP socket. Unless its own address is granted, it hears only from addresses that are. */
public final class DatagramEndpoint extends HostSocket {
  private final DatagramChannel channel;
  private final Map<Membership, MembershipKey> memberships = new ConcurrentHashMap<>();
  private volatile boolean hearsAnyone;

  /** A multicast group on an interface, from one source or, if that is null, from all. */
  public record Membership(InetAddress group, int interfaceIndex, @Nullable InetAddress source) {}

  DatagramEndpoint(HostNetwork network, ProtocolFamily family) throws IOException {
    super(network, family);
    channel = DatagramChannel.open(family);
    channel.configureBlocking(false);
  }

  @Override
  SelectableChannel channel() {
    return channel;
  }

  @Override
  public void bind(InetSocketAddress address) throws PosixException {
    network.guard().checkSource(address);
    perform(() -> channel.bind(address));
    hearsAnyone = network.guard().covers(address);
  }

  @Override
  public boolean connect(InetSocketAddress address) throws PosixException {
    network.guard().checkDestination(address);
    perform(() -> channel.disconnect().connect(address));
    return true;
  }

  public void disconnect() throws PosixException {
    perform(channel::disconnect);
  }

  @Override
  public SocketAddress remoteAddress() throws PosixException {
    return connected(channel::getRemoteAddress);
  }

  /** Takes one datagram and returns its sender, or null if none has come and it may not block. */
  public @Nullable InetSocketAddress receive(ByteBuffer into) throws PosixException {
    List<InetSocketAddress> sender = new ArrayList<>(1);
    retry(
        READABLE,
        () -> {
          if (channel.receive(into.rewind()) instanceof InetSocketAddress from
              && (hearsAnyone || network.guard().mayReach(from))) {
            network.guard().heardFrom(from);
            sender.add(from);
            return 0;
          }
          return WOULD_BLOCK;
        });
    return sender.isEmpty() ? null : sender.getFirst();
  }

  public int send(ByteBuffer from, InetSocketAddress target) throws PosixException {
    // A server may answer: whoever can reach a granted address could be its client over TCP too.
    if (!hearsAnyone || !network.guard().hasHeardFrom(target)) {
      network.guard().checkDestination(target);
    }
    return retry(WRITABLE, () -> sent(channel.send(from, target), from));
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    return receive(into) == null ? WOULD_BLOCK : into.position();
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    return retry(WRITABLE, () -> sent(channel.write(from), from));
  }

  private static int sent(int count, ByteBuffer datagram) {
    return datagram.hasRemaining() ? WOULD_BLOCK : count;
  }

  public void join(Membership wanted) throws PosixException {
    network.guard().checkListen(new InetSocketAddress(wanted.group, localAddress().getPort()));
    perform(
        () -> {
          NetworkInterface device = NetworkInterface.getByIndex(wanted.interfaceIndex);
          if (device == null) {
            throw new SocketException(Errno.ENODEV.text());
          }
          memberships.put(
              wanted,
              wanted.source == null
                  ? channel.join(wanted.group, device)
                  : channel.join(wanted.group, device, wanted.source));
        });
  }

  public void leave(Membership held) {
    MembershipKey key = memberships.remove(held);
    if (key != null) {
      key.drop();
    }
  }

  /** Stops or resumes hearing one source in a group that was joined for all. */
  public void setBlocked(Membership which, boolean blocked) throws PosixException {
    MembershipKey key = memberships.get(new Membership(which.group, which.interfaceIndex, null));
    InetAddress source = which.source;
    if (key == null || source == null) {
      throw new PosixException(Errno.EINVAL);
    }
    ask(() -> blocked ? key.block(source) : key.unblock(source));
  }
}
