package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.net.DatagramEndpoint;
import dev.belljar.vm.host.net.SocketAddresses;
import dev.belljar.vm.host.net.SocketOption;
import dev.belljar.vm.jdk.io.IoStatus;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;

/**
 * Datagrams and multicast. Addresses travel in raw memory, laid out as Linux's {@code sockaddr}.
 */
@NativesOf({"sun/nio/ch/DatagramChannelImpl", "sun/nio/ch/NativeSocketAddress", "sun/nio/ch/Net"})
final class DatagramNatives {

  private DatagramNatives() {}

  @Native
  static int receive0(GuestThread thread, Handle fd, long address, int length, long senderAddress) {
    byte[] sender = new byte[SocketAddresses.IPV6_SIZE];
    int size = Math.clamp(length, 0, Transfers.CHUNK);
    long buffer = thread.transferBuffer();
    int count = transfer(thread, fd, socket -> socket.receive(buffer, size, sender));
    if (count < 0) return count;
    Raw.UNSAFE.copyMemory(buffer, thread.memory.pointer(address, count), count);
    thread.memory.write(senderAddress, sender, 0, sender.length);
    return count;
  }

  @Native
  static int send0(GuestThread thread, Handle fd, long address, int length, long targetAddress) {
    int size = Math.clamp(length, 0, Transfers.CHUNK);
    long buffer = thread.transferBuffer();
    Raw.UNSAFE.copyMemory(thread.memory.pointer(address, size), buffer, size);
    byte[] target = thread.memory.read(targetAddress, SocketAddresses.IPV6_SIZE);
    return transfer(
        thread, fd, socket -> socket.send(buffer, size, SocketAddresses.decode(target)));
  }

  private static int transfer(
      GuestThread thread, Handle fd, SocketCalls.Call<DatagramEndpoint, Integer> call) {
    try {
      return SocketCalls.attempt(thread, SocketCalls.number(fd), DatagramEndpoint.class, call);
    } catch (PosixException e) {
      if (IoStatus.isRetry(e)) return IoStatus.of(e);
      throw e.errno() == Errno.ECONNREFUSED
          ? thread.raise("java/net/PortUnreachableException", null)
          : SocketCalls.raise(thread, e);
    }
  }

  @Native
  static void disconnect0(GuestThread thread, Handle fd) {
    SocketCalls.run(
        thread, SocketCalls.number(fd), DatagramEndpoint.class, DatagramEndpoint::disconnect);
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
        socket -> socket.setJoined(membership, join));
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
        SocketCalls.hostOf(thread, group, 0),
        device,
        source.isNull() ? null : SocketCalls.hostOf(thread, source, 0));
  }

  private static InetAddress ipv4(GuestThread thread, int address) {
    return SocketCalls.hostOf(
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
    SocketOptionNatives.set(
        thread, SocketCalls.number(fd), SocketOption.IP_MULTICAST_IF, inNetworkOrder(address));
  }

  @Native
  static int getInterface4(GuestThread thread, Handle fd) {
    return inNetworkOrder(
        SocketOptionNatives.get(thread, SocketCalls.number(fd), SocketOption.IP_MULTICAST_IF));
  }

  private static int inNetworkOrder(int address) {
    return Raw.BIG_ENDIAN ? address : Integer.reverseBytes(address);
  }

  @Native
  static void setInterface6(GuestThread thread, Handle fd, int index) {
    SocketOptionNatives.set(thread, SocketCalls.number(fd), SocketOption.IPV6_MULTICAST_IF, index);
  }

  @Native
  static int getInterface6(GuestThread thread, Handle fd) {
    return SocketOptionNatives.get(thread, SocketCalls.number(fd), SocketOption.IPV6_MULTICAST_IF);
  }

  @Native(name = "AFINET")
  static int familyIpv4() {
    return SocketAddresses.IPV4;
  }

  @Native(name = "AFINET6")
  static int familyIpv6() {
    return SocketAddresses.IPV6;
  }

  @Native
  static int sizeofSockAddr4() {
    return SocketAddresses.IPV4_SIZE;
  }

  @Native
  static int sizeofSockAddr6() {
    return SocketAddresses.IPV6_SIZE;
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
    return SocketAddresses.PORT;
  }

  @Native
  static int offsetSin4Addr() {
    return SocketAddresses.IPV4_ADDRESS;
  }

  @Native
  static int offsetSin6Addr() {
    return SocketAddresses.IPV6_ADDRESS;
  }

  @Native
  static int offsetSin6ScopeId() {
    return SocketAddresses.IPV6_SCOPE;
  }

  @Native
  static int offsetSin6FlowInfo() {
    return SocketAddresses.IPV6_FLOW;
  }
}
