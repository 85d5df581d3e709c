package dev.belljar.vm.host.net;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.grant.NetGrant;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.HelperThreads;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides which addresses a guest may use and which names it may look up. */
final class NetGuard {
  /** How many senders of datagrams are remembered, so that they can be answered. */
  private static final int REMEMBERED_SENDERS = 4096;

  /** {@code NI_MAXHOST} */
  private static final int MAX_NAME_LENGTH = 1025;

  private final GrantSet grants;
  private final DescriptorTable descriptors;
  private final HelperThreads helpers;
  private final Map<String, List<InetAddress>> resolved = new ConcurrentHashMap<>();
  private final LinkedHashSet<InetSocketAddress> senders = new LinkedHashSet<>();

  NetGuard(GrantSet grants, DescriptorTable descriptors, HelperThreads helpers) {
    this.grants = grants;
    this.descriptors = descriptors;
    this.helpers = helpers;
  }

  boolean grantsAnything() {
    return grants.all() || !grants.net().isEmpty();
  }

  void checkListen(InetSocketAddress address) throws PosixException {
    require(covers(address), address);
  }

  /** The near end of a connection may take any free port. It is the far end that is checked. */
  void checkSource(InetSocketAddress address) throws PosixException {
    require((address.getPort() == 0 && grantsAnything()) || covers(address), address);
  }

  void checkDestination(InetSocketAddress address) throws PosixException {
    require(mayReach(address), address);
  }

  /** A guest may always reach its own listeners, whose ports it often lets the system pick. */
  boolean mayReach(InetSocketAddress address) throws PosixException {
    return covers(address) || isOwn(address);
  }

  boolean covers(InetSocketAddress address) throws PosixException {
    if (grants.all()) {
      return true;
    }
    for (NetGrant grant : grants.net()) {
      if (grant.coversPort(address.getPort()) && names(grant, address.getAddress())) {
        return true;
      }
    }
    return false;
  }

  boolean coversHost(InetAddress address) throws PosixException {
    for (NetGrant grant : grants.net()) {
      if (names(grant, address)) {
        return true;
      }
    }
    return grants.all();
  }

  /** A query carries its name to a server, so names need a grant too. */
  List<InetAddress> lookUp(String name) throws PosixException {
    if (name.length() > MAX_NAME_LENGTH) throw new PosixException(Errno.ENAMETOOLONG);
    if (!grants.all()
        && !name.equals("localhost")
        && grants.net().stream().noneMatch(grant -> grant.coversName(name))) {
      throw PosixException.denied("--allow-net=" + name + ":PORT");
    }
    List<InetAddress> addresses = helpers.call(() -> List.of(InetAddress.getAllByName(name)));
    resolved.replace(name, addresses);
    return addresses;
  }

  synchronized void heardFrom(InetSocketAddress sender) {
    senders.addLast(sender);
    if (senders.size() > REMEMBERED_SENDERS) {
      senders.removeFirst();
    }
  }

  synchronized boolean hasHeardFrom(InetSocketAddress sender) {
    return senders.contains(sender);
  }

  private boolean names(NetGrant grant, InetAddress address) throws PosixException {
    if (grant.host().equals(GrantSet.ANY)) {
      return true;
    }
    for (InetAddress granted : addressesOf(grant.host())) {
      if (granted.equals(address) || (granted.isAnyLocalAddress() && address.isAnyLocalAddress())) {
        return true;
      }
    }
    return false;
  }

  private List<InetAddress> addressesOf(String name) throws PosixException {
    List<InetAddress> addresses = resolved.get(name);
    if (addresses == null) {
      try {
        addresses = lookUp(name);
      } catch (PosixException e) {
        if (e.errno() == Errno.ECANCELED) {
          throw e;
        }
        return List.of();
      }
      resolved.put(name, addresses);
    }
    return addresses;
  }

  private boolean isOwn(InetSocketAddress address) {
    for (Descriptor descriptor : descriptors.open().values()) {
      if (descriptor instanceof StreamSocket socket && isAt(socket.listeningAt(), address)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAt(@Nullable InetSocketAddress own, InetSocketAddress address) {
    return own != null
        && (own.equals(address)
            || (own.getPort() == address.getPort()
                && own.getAddress().isAnyLocalAddress()
                && address.getAddress().isLoopbackAddress()));
  }

  private static void require(boolean allowed, InetSocketAddress address) throws PosixException {
    if (!allowed) {
      String literal = address.getAddress().getHostAddress();
      throw PosixException.denied(
          "--allow-net="
              + (literal.contains(":") ? "[" + literal + "]" : literal)
              + ":"
              + address.getPort());
    }
  }
}
