package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.DatagramEndpoint;
import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Datagrams and multicast. Addresses travel in raw memory, laid out as Linux's {@code sockaddr}.
 */
@NativesOf({"sun/nio/ch/DatagramChannelImpl", "sun/nio/ch/NativeSocketAddress", "sun/nio/ch/Net"})
final class DatagramNatives {
  private static final short FAMILY_IPV4 = 2;
  private static final short FAMILY_IPV6 = 10;
  private static final int PORT = 2;
  private static final int IPV4_ADDRESS = 4;
  private static final int IPV4_SIZE = 16;
  private static final int IPV6_FLOW = 4;
  private static final int IPV6_ADDRESS = 8;
  private static final int IPV6_SCOPE = 24;
  private static final int IPV6_SIZE = 28;
  private static final String MULTICAST_INTERFACE = "IP_MULTICAST_IF";

  private DatagramNatives() {}

  @Native
  static int receive0(GuestThread thread, Handle fd, long address, int length, long senderAddress) {
    ByteBuffer datagram = ByteBuffer.allocate(Math.clamp(length, 0, Transfers.CHUNK));
    int number = SocketCalls.number(fd);
    InetSocketAddress sender;
    try (var _ = thread.blocking()) {
      sender = endpoint(thread, number).receive(datagram);
    } catch (PosixException e) {
      throw failure(thread, e);
    }
    if (sender == null) {
      return Descriptor.WOULD_BLOCK;
    }
    thread.memory.write(address, datagram.array(), 0, datagram.position());
    thread.memory.write(senderAddress, encode(sender), 0, IPV6_SIZE);
    return datagram.position();
  }

  @Native
  static int send0(GuestThread thread, Handle fd, long address, int length, long targetAddress) {
    ByteBuffer datagram =
        ByteBuffer.wrap(thread.memory.read(address, Math.min(length, Transfers.CHUNK)));
    InetSocketAddress target = decode(thread, targetAddress);
    int number = SocketCalls.number(fd);
    try (var _ = thread.blocking()) {
      return endpoint(thread, number).send(datagram, target);
    } catch (PosixException e) {
      throw failure(thread, e);
    }
  }

  private static DatagramEndpoint endpoint(GuestThread thread, int fd) throws PosixException {
    return thread.isolate().host().descriptors().get(fd, DatagramEndpoint.class, Errno.ENOTSOCK);
  }

  private static GuestException failure(GuestThread thread, PosixException e) {
    return e.errno() == Errno.ECONNREFUSED
        ? thread.raise("java/net/PortUnreachableException", null)
        : SocketCalls.raise(thread, e);
  }

  @Native
  static void disconnect0(GuestThread thread, Handle fd) {
    SocketCalls.run(
        thread, SocketCalls.number(fd), DatagramEndpoint.class, DatagramEndpoint::disconnect);
  }

  private static byte[] encode(InetSocketAddress address) {
    ByteBuffer raw =
        ByteBuffer.allocate(IPV6_SIZE)
            .putShort(PORT, (short) address.getPort())
            .order(ByteOrder.nativeOrder());
    if (address.getAddress() instanceof Inet6Address wide) {
      return raw.putShort(0, FAMILY_IPV6)
          .put(IPV6_ADDRESS, wide.getAddress())
          .putInt(IPV6_SCOPE, wide.getScopeId())
          .array();
    }
    return raw.putShort(0, FAMILY_IPV4)
        .put(IPV4_ADDRESS, address.getAddress().getAddress())
        .array();
  }

  private static InetSocketAddress decode(GuestThread thread, long address) {
    Memory memory = thread.memory;
    InetAddress host =
        memory.getShort(address) == FAMILY_IPV6
            ? SocketCalls.toHost(
                thread,
                memory.read(address + IPV6_ADDRESS, IPV6_SCOPE - IPV6_ADDRESS),
                memory.getInt(address + IPV6_SCOPE))
            : SocketCalls.toHost(thread, memory.read(address + IPV4_ADDRESS, Integer.BYTES), 0);
    return new InetSocketAddress(
        host, ByteBuffer.wrap(memory.read(address + PORT, Short.BYTES)).getChar());
  }

  @Native
  static int joinOrDrop4(
      GuestThread thread, boolean join, Handle fd, int group, int device, int source) {
    return joinOrDrop(thread, join, fd, membership(thread, group, device, source));
  }

  @Native
  static int joinOrDrop6(
      GuestThread thread, boolean join, Handle fd, Handle group, int device, Handle source) {
    return joinOrDrop(thread, join, fd, membership(thread, group, device, source));
  }

  @Native
  static int blockOrUnblock4(
      GuestThread thread, boolean block, Handle fd, int group, int device, int source) {
    return setBlocked(thread, block, fd, membership(thread, group, device, source));
  }

  @Native
  static int blockOrUnblock6(
      GuestThread thread, boolean block, Handle fd, Handle group, int device, Handle source) {
    return setBlocked(thread, block, fd, membership(thread, group, device, source));
  }

  private static int joinOrDrop(
      GuestThread thread, boolean join, Handle fd, DatagramEndpoint.Membership membership) {
    SocketCalls.run(
        thread,
        SocketCalls.number(fd),
        DatagramEndpoint.class,
        join ? socket -> socket.join(membership) : socket -> socket.leave(membership));
    return 0;
  }

  private static int setBlocked(
      GuestThread thread, boolean block, Handle fd, DatagramEndpoint.Membership membership) {
    SocketCalls.run(
        thread,
        SocketCalls.number(fd),
        DatagramEndpoint.class,
        socket -> socket.setBlocked(membership, block));
    return 0;
  }

  private static DatagramEndpoint.Membership membership(
      GuestThread thread, int group, int device, int source) {
    return new DatagramEndpoint.Membership(
        ipv4(thread, group), indexOf(thread, device), source == 0 ? null : ipv4(thread, source));
  }

  private static DatagramEndpoint.Membership membership(
      GuestThread thread, Handle group, int device, Handle source) {
    return new DatagramEndpoint.Membership(
        SocketCalls.toHost(thread, group.bytes(), 0),
        device,
        source.isNull() ? null : SocketCalls.toHost(thread, source.bytes(), 0));
  }

  private static InetAddress ipv4(GuestThread thread, int address) {
    return SocketCalls.toHost(
        thread, ByteBuffer.allocate(Integer.BYTES).putInt(address).array(), 0);
  }

  /** IPv4 names an interface by one of its addresses, and none in particular by zero. */
  private static int indexOf(GuestThread thread, int address) {
    InetAddress wanted = ipv4(thread, address);
    return InterfaceNatives.find(thread, device -> InterfaceNatives.has(device, wanted))
        .map(NetworkInterface::getIndex)
        .orElse(0);
  }

  @Native
  static void setInterface4(GuestThread thread, Handle fd, int address) {
    setInterface6(thread, fd, indexOf(thread, address));
  }

  @Native
  static int getInterface4(GuestThread thread, Handle fd) {
    int index = getInterface6(thread, fd);
    return InterfaceNatives.find(thread, device -> device.getIndex() == index).stream()
        .flatMap(NetworkInterface::inetAddresses)
        .filter(Inet4Address.class::isInstance)
        .mapToInt(address -> ByteBuffer.wrap(address.getAddress()).getInt())
        .findFirst()
        .orElse(0);
  }

  @Native
  static void setInterface6(GuestThread thread, Handle fd, int index) {
    SocketOptionNatives.set(thread, SocketCalls.number(fd), MULTICAST_INTERFACE, index);
  }

  @Native
  static int getInterface6(GuestThread thread, Handle fd) {
    return SocketOptionNatives.get(thread, SocketCalls.number(fd), MULTICAST_INTERFACE);
  }

  @Native(name = "AFINET")
  static int familyIpv4() {
    return FAMILY_IPV4;
  }

  @Native(name = "AFINET6")
  static int familyIpv6() {
    return FAMILY_IPV6;
  }

  @Native
  static int sizeofSockAddr4() {
    return IPV4_SIZE;
  }

  @Native
  static int sizeofSockAddr6() {
    return IPV6_SIZE;
  }

  @Native
  static int sizeofFamily() {
    return Short.BYTES;
  }

  @Native
  static int offsetFamily() {
    return 0;
  }

  @Native(name = {"offsetSin4Port", "offsetSin6Port"})
  static int offsetPort() {
    return PORT;
  }

  @Native
  static int offsetSin4Addr() {
    return IPV4_ADDRESS;
  }

  @Native
  static int offsetSin6Addr() {
    return IPV6_ADDRESS;
  }

  @Native
  static int offsetSin6ScopeId() {
    return IPV6_SCOPE;
  }

  @Native
  static int offsetSin6FlowInfo() {
    return IPV6_FLOW;
  }
}
