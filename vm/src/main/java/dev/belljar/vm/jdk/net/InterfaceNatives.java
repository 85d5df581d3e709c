package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.net.HostNetwork;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

@NativesOf("java/net/NetworkInterface")
final class InterfaceNatives {
  private static final String INTERFACE = "java/net/NetworkInterface";
  private static final String BINDING = "java/net/InterfaceAddress";

  private interface Property<T extends @Nullable Object> {
    T of(NetworkInterface device) throws SocketException;
  }

  private InterfaceNatives() {}

  @Native
  static Handle getAll(GuestThread thread) {
    List<NetworkInterface> all = SocketCalls.onNetwork(thread, HostNetwork::interfaces);
    return Allocation.arrayOf(
        thread, thread.jdkClass(INTERFACE), all.size(), i -> toGuest(thread, all.get(i)).ref());
  }

  @Native
  static @Nullable Handle getByName0(GuestThread thread, String name) {
    return first(thread, device -> device.getName().equals(name));
  }

  @Native
  static @Nullable Handle getByIndex0(GuestThread thread, int index) {
    return first(thread, device -> device.getIndex() == index);
  }

  @Native
  static @Nullable Handle getByInetAddress0(GuestThread thread, Handle address) {
    InetAddress wanted = SocketCalls.toHost(thread, address, 0).getAddress();
    return first(thread, device -> has(device, wanted));
  }

  @Native
  static boolean boundInetAddress0(GuestThread thread, Handle address) {
    return getByInetAddress0(thread, address) != null;
  }

  @Native
  static boolean isUp0(GuestThread thread, String name) {
    return property(thread, name, NetworkInterface::isUp);
  }

  @Native
  static boolean isLoopback0(GuestThread thread, String name) {
    return property(thread, name, NetworkInterface::isLoopback);
  }

  @Native
  static boolean supportsMulticast0(GuestThread thread, String name) {
    return property(thread, name, NetworkInterface::supportsMulticast);
  }

  @Native
  static boolean isP2P0(GuestThread thread, String name) {
    return property(thread, name, NetworkInterface::isPointToPoint);
  }

  @Native
  static int getMTU0(GuestThread thread, String name) {
    return property(thread, name, NetworkInterface::getMTU);
  }

  @Native
  static byte @Nullable [] getMacAddr0(GuestThread thread, Handle address, String name) {
    return property(thread, name, NetworkInterface::getHardwareAddress);
  }

  static Optional<NetworkInterface> find(GuestThread thread, Predicate<NetworkInterface> wanted) {
    return SocketCalls.onNetwork(thread, HostNetwork::interfaces).stream()
        .filter(wanted)
        .findFirst();
  }

  static boolean has(NetworkInterface device, InetAddress address) {
    return device.inetAddresses().anyMatch(address::equals);
  }

  private static @Nullable Handle first(GuestThread thread, Predicate<NetworkInterface> wanted) {
    return find(thread, wanted).map(device -> toGuest(thread, device)).orElse(null);
  }

  private static <T extends @Nullable Object> T property(
      GuestThread thread, String name, Property<T> property) {
    NetworkInterface device =
        find(thread, each -> each.getName().equals(name))
            .orElseThrow(() -> SocketCalls.raise(thread, new PosixException(Errno.ENODEV)));
    try {
      return property.of(device);
    } catch (SocketException e) {
      throw thread.raise("java/net/SocketException", e.getMessage());
    }
  }

  private static Handle toGuest(GuestThread thread, NetworkInterface device) {
    List<InterfaceAddress> bindings = device.getInterfaceAddresses();
    Handle addresses =
        SocketCalls.toGuest(
            thread, null, bindings.stream().map(InterfaceAddress::getAddress).toList());
    Handle copy =
        Calls.construct(
            thread,
            INTERFACE,
            "(Ljava/lang/String;I[Ljava/net/InetAddress;)V",
            device.getName(),
            device.getIndex(),
            addresses);
    copy.putString("displayName", device.getDisplayName());
    copy.put("childs", Allocation.arrayOf(thread, thread.jdkClass(INTERFACE), 0, _ -> 0));
    copy.put(
        "bindings",
        Allocation.arrayOf(
            thread,
            thread.jdkClass(BINDING),
            bindings.size(),
            i -> toGuest(thread, bindings.get(i), addresses.objectElement(i), copy).ref()));
    return copy;
  }

  private static Handle toGuest(
      GuestThread thread, InterfaceAddress binding, Handle address, Handle device) {
    if (binding.getAddress() instanceof Inet6Address scoped
        && scoped.getScopedInterface() != null) {
      Handle holder = address.getObject("holder6");
      holder.put("scope_ifname", device);
      holder.put("scope_ifname_set", true);
    }
    Handle copy = Calls.construct(thread, BINDING, "()V");
    copy.put("address", address);
    copy.put("maskLength", binding.getNetworkPrefixLength());
    if (binding.getBroadcast() != null) {
      copy.put("broadcast", SocketCalls.toGuest(thread, null, binding.getBroadcast()));
    }
    return copy;
  }
}
