package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.net.HostNetwork;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Name lookup, and the few facts about the network that {@code java.net} asks for. */
@NativesOf({
  "java/net/InetAddress",
  "java/net/Inet4Address",
  "java/net/Inet6Address",
  "java/net/Inet4AddressImpl",
  "java/net/Inet6AddressImpl",
  "java/net/NetworkInterface",
  "sun/net/spi/DefaultProxySelector"
})
final class AddressNatives {
  // The bits of InetAddressResolver.LookupPolicy.
  private static final int IPV4 = 1;
  private static final int IPV6 = 2;
  private static final int IPV4_FIRST = 4;
  private static final int IPV6_FIRST = 8;

  private static final String UNKNOWN_HOST = "java/net/UnknownHostException";

  private AddressNatives() {}

  /** Looks up field ids in C. There is nothing to prepare here. */
  @Native(descriptor = "()V")
  static void init() {}

  /** The desktop's proxy settings are out of a guest's reach. */
  @Native(name = "init", descriptor = "()Z")
  static boolean hasSystemProxies() {
    return false;
  }

  @Native
  static boolean isIPv4Available() {
    return true;
  }

  @Native
  static boolean isIPv6Supported(GuestThread thread) {
    return SocketCalls.usesIpv6(thread);
  }

  @Native
  static String getLocalHostName(GuestThread thread) {
    return SocketCalls.onNetwork(thread, HostNetwork::localName);
  }

  @Native(name = "lookupAllHostAddr", descriptor = "(Ljava/lang/String;)[Ljava/net/InetAddress;")
  static Handle lookUpIpv4(GuestThread thread, Handle self, String name) {
    return lookUp(thread, self, name, IPV4);
  }

  @Native(name = "lookupAllHostAddr", descriptor = "(Ljava/lang/String;I)[Ljava/net/InetAddress;")
  static Handle lookUp(GuestThread thread, Handle self, String name, int policy) {
    List<InetAddress> found;
    try (var _ = thread.blocking()) {
      found = new ArrayList<>(thread.isolate().host().network().lookUp(name));
    } catch (PosixException e) {
      throw thread.raise(
          UNKNOWN_HOST, e.reason().startsWith(name) ? e.reason() : name + ": " + e.reason());
    }
    found.removeIf(address -> (policy & (address instanceof Inet4Address ? IPV4 : IPV6)) == 0);
    if (found.isEmpty()) {
      throw thread.raise(UNKNOWN_HOST, name + ": No address associated with hostname");
    }
    if ((policy & (IPV4_FIRST | IPV6_FIRST)) != 0) {
      found.sort(
          Comparator.comparing(
              address -> (address instanceof Inet4Address) != ((policy & IPV4_FIRST) != 0)));
    }
    return SocketCalls.toGuest(thread, name, found);
  }

  @Native
  static String getHostByAddr(GuestThread thread, Handle self, Handle bytes) {
    InetAddress address = SocketCalls.hostOf(thread, bytes, 0);
    return SocketCalls.onNetwork(thread, network -> Optional.ofNullable(network.nameOf(address)))
        .orElseThrow(() -> thread.raise(UNKNOWN_HOST, null));
  }

  @Native(name = "isReachable0", descriptor = "([BI[BI)Z")
  static boolean isReachableIpv4(GuestThread thread, Handle self, Handle bytes, int timeout) {
    return isReachable(thread, self, bytes, 0, timeout);
  }

  @Native(name = "isReachable0", descriptor = "([BII[BII)Z")
  static boolean isReachable(
      GuestThread thread, Handle self, Handle bytes, int scope, int timeout) {
    InetAddress address = SocketCalls.hostOf(thread, bytes, Math.max(scope, 0));
    return SocketCalls.onNetwork(thread, network -> network.isReachable(address, timeout));
  }
}
