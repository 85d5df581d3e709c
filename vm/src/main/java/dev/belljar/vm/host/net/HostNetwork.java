package dev.belljar.vm.host.net;

import dev.belljar.vm.host.file.HostFiles;
import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.grant.Tally;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.HelperThreads;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes one guest's sockets and polls, and answers its questions about the network. */
public final class HostNetwork {
  /** Linux's own limit, unless it is configured otherwise. */
  static final int MAX_BACKLOG = 4096;

  /**
   * The largest socket buffer of a guest with a limit on descriptors. The kernel doubles it, for
   * its own records.
   */
  private static final int LIMITED_BUFFER = 256 << 10;

  private static final int SOCK_STREAM = 1;
  private static final int SOCK_DGRAM = 2;
  private static final String LOOPBACK_NAME = "localhost";

  final NetGuard guard;
  final HostFiles files;
  final DescriptorTable descriptors;
  final BlockingCalls calls;
  final Tally backlogs;
  final int maxBuffer;
  private final GrantSet grants;
  private final HelperThreads helpers;
  private final @Nullable Tenancy tenancy;

  public HostNetwork(
      GrantSet grants,
      int maxOpenFiles,
      @Nullable Tenancy tenancy,
      HostFiles files,
      DescriptorTable descriptors,
      BlockingCalls calls,
      HelperThreads helpers) {
    this.guard = new NetGuard(grants, descriptors, helpers);
    this.files = files;
    this.descriptors = descriptors;
    this.calls = calls;
    this.backlogs = new Tally("waiting connections", maxOpenFiles, Errno.EMFILE);
    this.maxBuffer = maxOpenFiles == Integer.MAX_VALUE ? Integer.MAX_VALUE : LIMITED_BUFFER;
    this.grants = grants;
    this.helpers = helpers;
    this.tenancy = tenancy;
  }

  /** Whether the host's own library has found an interface for IPv6. */
  public static boolean supportsIpv6() {
    try (var _ = DatagramChannel.open(StandardProtocolFamily.INET6)) {
      return true;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  /** Returns the descriptor of a TCP socket. The options are those that the JDK's C code sets. */
  public int openStream(short family, boolean isServer) throws PosixException {
    return descriptors.add(
        () -> {
          Map<SocketOption, Integer> options = new EnumMap<>(SocketOption.class);
          if (isServer) options.put(SocketOption.SO_REUSEADDR, 1);
          // Left to itself, the kernel lets the buffers of a connection grow to 10 MiB.
          if (maxBuffer == LIMITED_BUFFER) {
            options.put(SocketOption.SO_SNDBUF, maxBuffer);
            options.put(SocketOption.SO_RCVBUF, maxBuffer);
          }
          return configure(
              isServer && tenancy != null
                  ? heldListener(family, tenancy)
                  : new StreamSocket(socket(family, SOCK_STREAM), this, family, isServer),
              options);
        });
  }

  private HeldListener heldListener(short family, Tenancy holder) throws PosixException {
    EventPoll gate = new EventPoll(calls);
    try {
      int fd = socket(family, SOCK_STREAM | SystemDescriptor.NON_BLOCKING);
      return new HeldListener(fd, this, family, holder, gate);
    } catch (PosixException e) {
      gate.close();
      throw e;
    }
  }

  public int openDatagram(short family) throws PosixException {
    return descriptors.add(
        () -> {
          Map<SocketOption, Integer> options = new EnumMap<>(SocketOption.class);
          options.put(SocketOption.IP_MULTICAST_ALL, 0);
          if (family == SocketAddresses.IPV6) {
            options.put(SocketOption.IPV6_MULTICAST_ALL, 0);
            options.put(SocketOption.IPV6_MULTICAST_HOPS, 1);
          }
          return configure(new DatagramEndpoint(socket(family, SOCK_DGRAM), this, family), options);
        });
  }

  public int openUnix() throws PosixException {
    return descriptors.add(() -> new UnixSocket(socket(SocketAddresses.UNIX, SOCK_STREAM), this));
  }

  private static int socket(short family, int type) throws PosixException {
    return (int) Libc.SOCKET.call(family, type | SystemDescriptor.CLOSE_ON_EXEC, 0);
  }

  private static HostSocket configure(HostSocket socket, Map<SocketOption, Integer> options)
      throws PosixException {
    if (socket.family == SocketAddresses.IPV6) options.put(SocketOption.IPV6_V6ONLY, 0);
    for (Map.Entry<SocketOption, Integer> option : options.entrySet()) {
      try {
        socket.setOption(option.getKey(), option.getValue());
      } catch (PosixException e) {
        if (e.errno() == Errno.ENOPROTOOPT) continue;
        socket.close();
        throw e;
      }
    }
    return socket;
  }

  /** Returns the descriptor of an {@code eventfd}, which a write makes readable. */
  public int openSignal() throws PosixException {
    return descriptors.add(
        () ->
            new SystemDescriptor(
                (int) Libc.EVENTFD.call(0, SystemDescriptor.CLOSE_ON_EXEC), calls));
  }

  public int openPoll() throws PosixException {
    return descriptors.add(() -> new EventPoll(calls));
  }

  public List<InetAddress> lookUp(String name) throws PosixException {
    return guard.lookUp(name);
  }

  /** The name of an address, or null if it has none that the guest may know. */
  public @Nullable String nameOf(InetAddress address) throws PosixException {
    // The system often knows a loopback address by the machine's name.
    if (address.isLoopbackAddress() && !grants.all()) {
      return LOOPBACK_NAME;
    }
    if (!guard.coversHost(address)) {
      return null;
    }
    String name = helpers.call(address::getHostName);
    return name.equals(address.getHostAddress()) ? null : name;
  }

  /** A guest under grants is not told the machine's name. */
  public String localName() throws PosixException {
    if (grants.all()) {
      try {
        return helpers.call(() -> InetAddress.getLocalHost().getHostName());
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
    return helpers.call(() -> address.isReachable(timeoutMillis));
  }

  /** A guest with no grant for the network sees only the loopback interface. */
  public List<NetworkInterface> interfaces() throws PosixException {
    try {
      List<NetworkInterface> visible = new ArrayList<>();
      for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces()))
        if (guard.grantsAnything() || device.isLoopback()) visible.add(device);
      return visible;
    } catch (SocketException e) {
      throw PosixException.of(e);
    }
  }
}
