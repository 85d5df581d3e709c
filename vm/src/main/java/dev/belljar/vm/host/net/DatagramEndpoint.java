package dev.belljar.vm.host.net;

import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A UDP socket. Unless its own address is granted, it hears only from addresses that are. */
public final class DatagramEndpoint extends HostSocket {
  private static final int MAX_SIZE = 64 << 10;

  // The operations of RFC 3678, which serve IPv4 and IPv6 alike.
  private static final int JOIN_GROUP = 42;
  private static final int BLOCK_SOURCE = 43;
  private static final int UNBLOCK_SOURCE = 44;
  private static final int LEAVE_GROUP = 45;
  private static final int JOIN_SOURCE_GROUP = 46;
  private static final int LEAVE_SOURCE_GROUP = 47;

  private volatile boolean hearsAnyone;

  /** A multicast group on an interface, from one source or, if that is null, from all. */
  public record Membership(InetAddress group, int interfaceIndex, @Nullable InetAddress source) {}

  DatagramEndpoint(int fd, HostNetwork network, short family) {
    super(fd, network, family);
  }

  @Override
  public void bind(InetSocketAddress address) throws PosixException {
    network.guard.checkSource(address);
    bindTo(SocketAddresses.encode(address, family));
    hearsAnyone = network.guard.covers(address);
  }

  /** An address of no family dissolves the connection. */
  public void disconnect() throws PosixException {
    connectTo(new byte[SocketAddresses.IPV6_SIZE]);
  }

  /**
   * Takes one datagram into memory of the host's, where those that the guest may not hear land too.
   *
   * @param sender takes its {@code sockaddr}
   */
  public int receive(long pointer, int length, byte[] sender) throws PosixException {
    while (true) {
      long count = call(Libc.RECVFROM, fd(), pointer, length, 0, sender, new int[] {sender.length});
      InetSocketAddress from = SocketAddresses.decode(sender);
      if (hearsAnyone || network.guard.mayReach(from)) {
        network.guard.heardFrom(from);
        return (int) count;
      }
    }
  }

  public int send(long pointer, int length, InetSocketAddress target) throws PosixException {
    // A server may answer: whoever can reach a granted address could be its client over TCP too.
    if (!hearsAnyone || !network.guard.hasHeardFrom(target)) network.guard.checkDestination(target);
    byte[] address = SocketAddresses.encode(target, family);
    return (int) call(Libc.SENDTO, fd(), pointer, length, 0, address, address.length);
  }

  @Override
  public int read(long pointer, int length, long position) throws PosixException {
    return (int) read(new long[] {pointer, length});
  }

  @Override
  public long read(long[] vectors) throws PosixException {
    long buffer = Raw.UNSAFE.allocateMemory(MAX_SIZE);
    try {
      int count = receive(buffer, MAX_SIZE, new byte[SocketAddresses.IPV6_SIZE]);
      long done = 0;
      for (int i = 0; i < vectors.length; i += 2) {
        long share = Math.min(vectors[i + 1], count - done);
        Raw.UNSAFE.copyMemory(buffer + done, vectors[i], share);
        done += share;
      }
      return done;
    } finally {
      Raw.UNSAFE.freeMemory(buffer);
    }
  }

  public void setJoined(Membership which, boolean joined) throws PosixException {
    if (joined)
      network.guard.checkListen(new InetSocketAddress(which.group, localAddress().getPort()));
    if (which.source == null) change(which, joined ? JOIN_GROUP : LEAVE_GROUP);
    else change(which, joined ? JOIN_SOURCE_GROUP : LEAVE_SOURCE_GROUP);
  }

  /** Stops or resumes hearing one source in a group that was joined for all. */
  public void setBlocked(Membership which, boolean blocked) throws PosixException {
    change(which, blocked ? BLOCK_SOURCE : UNBLOCK_SOURCE);
  }

  private void change(Membership which, int operation) throws PosixException {
    boolean wide = which.group instanceof Inet6Address;
    List<InetAddress> hosts =
        which.source == null ? List.of(which.group) : List.of(which.group, which.source);
    ByteBuffer request = Libc.struct(Long.BYTES + hosts.size() * SocketAddresses.STORAGE_SIZE);
    request.putInt(which.interfaceIndex);
    for (int i = 0; i < hosts.size(); i++) {
      byte[] address =
          SocketAddresses.encode(
              new InetSocketAddress(hosts.get(i), 0),
              wide ? SocketAddresses.IPV6 : SocketAddresses.IPV4);
      request.put(Long.BYTES + i * SocketAddresses.STORAGE_SIZE, address);
    }
    int level = wide ? SocketOption.Level.IPV6 : SocketOption.Level.IP;
    Libc.SETSOCKOPT.call(fd(), level, operation, request, request.capacity());
  }
}
