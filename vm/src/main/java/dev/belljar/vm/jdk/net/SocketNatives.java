package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.net.HostSocket;
import dev.belljar.vm.host.net.SocketAddresses;
import dev.belljar.vm.host.net.StreamSocket;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.jdk.io.IoStatus;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Opening, binding, connecting and accepting. The results are {@code IOStatus} codes. */
@NativesOf({
  "sun/nio/ch/Net",
  "sun/nio/ch/UnixAsynchronousSocketChannelImpl",
  "sun/nio/ch/InheritedChannel"
})
final class SocketNatives {
  static final int DONE = 1;
  private static final int UNAVAILABLE = -1;
  private static final short POLL_ERROR = 8;
  private static final short POLL_HANG_UP = 16;
  private static final short POLL_INVALID = 32;

  private SocketNatives() {}

  @Native
  static boolean isIPv6Available0(GuestThread thread) {
    return SocketCalls.usesIpv6(thread);
  }

  @Native(
      name = {
        "isReusePortAvailable0",
        "canIPv6SocketJoinIPv4Group0",
        "canUseIPv6OptionsWithIPv4LocalAddress0",
        "shouldSetBothIPv4AndIPv6Options0"
      })
  static boolean traitOfLinux() {
    return true;
  }

  @Native(name = {"shouldShutdownWriteBeforeClose0", "canJoin6WithIPv4Group0"})
  static boolean traitOfOtherSystems() {
    return false;
  }

  @Native
  static int isExclusiveBindAvailable() {
    return UNAVAILABLE;
  }

  /** The JDK asks to reuse the address exactly when the socket is a server's. */
  @Native
  static int socket0(GuestThread thread, boolean preferIpv6, boolean stream, boolean reuse) {
    short family = preferIpv6 ? SocketAddresses.IPV6 : SocketAddresses.IPV4;
    return SocketCalls.onNetwork(
        thread,
        network -> stream ? network.openStream(family, reuse) : network.openDatagram(family));
  }

  @Native
  static void bind0(
      GuestThread thread,
      Handle fd,
      boolean preferIpv6,
      boolean exclusive,
      Handle address,
      int port) {
    InetSocketAddress local = SocketCalls.toHost(thread, address, port);
    SocketCalls.run(thread, SocketCalls.number(fd), HostSocket.class, socket -> socket.bind(local));
  }

  @Native
  static void listen(GuestThread thread, Handle fd, int backlog) {
    SocketCalls.run(
        thread, SocketCalls.number(fd), StreamSocket.class, socket -> socket.listen(backlog));
  }

  @Native
  static int connect0(GuestThread thread, boolean preferIpv6, Handle fd, Handle address, int port) {
    InetSocketAddress remote = SocketCalls.toHost(thread, address, port);
    return SocketCalls.status(
        thread,
        SocketCalls.number(fd),
        HostSocket.class,
        socket -> {
          socket.connect(remote);
          return DONE;
        });
  }

  @Native
  static boolean pollConnect(GuestThread thread, Handle fd, long timeout) {
    return SocketCalls.status(
            thread,
            SocketCalls.number(fd),
            StreamSocket.class,
            socket -> socket.awaitConnection(timeout) ? DONE : 0)
        == DONE;
  }

  @Native
  static void checkConnect(GuestThread thread, int fd) {
    SocketCalls.run(thread, fd, StreamSocket.class, socket -> socket.awaitConnection(0));
  }

  @Native
  static int accept(GuestThread thread, Handle fd, Handle accepted, Handle peer) {
    byte[] address = new byte[SocketAddresses.STORAGE_SIZE];
    int status = acceptInto(thread, fd, accepted, address);
    if (status == DONE)
      peer.setElement(0, SocketCalls.toGuest(thread, SocketCalls.decode(thread, address)));
    return status;
  }

  static int acceptInto(GuestThread thread, Handle fd, Handle accepted, byte[] peer) {
    try {
      int number =
          SocketCalls.attempt(
              thread, SocketCalls.number(fd), StreamSocket.class, socket -> socket.accept(peer));
      accepted.put("fd", number);
      return DONE;
    } catch (PosixException e) {
      if (IoStatus.isRetry(e)) return IoStatus.of(e);
      if (e.errno() == Errno.ECONNABORTED) return IoStatus.INTERRUPTED;
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static void shutdown(GuestThread thread, Handle fd, int how) {
    SocketCalls.run(
        thread, SocketCalls.number(fd), StreamSocket.class, socket -> socket.shutdown(how));
  }

  @Native
  static int localPort(GuestThread thread, Handle fd) {
    return local(thread, fd).getPort();
  }

  @Native
  static Handle localInetAddress(GuestThread thread, Handle fd) {
    return SocketCalls.toGuest(thread, null, local(thread, fd).getAddress());
  }

  @Native
  static int remotePort(GuestThread thread, Handle fd) {
    return remote(thread, fd).getPort();
  }

  @Native
  static Handle remoteInetAddress(GuestThread thread, Handle fd) {
    return SocketCalls.toGuest(thread, null, remote(thread, fd).getAddress());
  }

  private static InetSocketAddress local(GuestThread thread, Handle fd) {
    return SocketCalls.call(
        thread, SocketCalls.number(fd), HostSocket.class, HostSocket::localAddress);
  }

  private static InetSocketAddress remote(GuestThread thread, Handle fd) {
    return SocketCalls.call(
        thread, SocketCalls.number(fd), HostSocket.class, HostSocket::remoteAddress);
  }

  @Native(descriptor = "(Ljava/io/FileDescriptor;IJ)I")
  static int poll(GuestThread thread, Handle fd, int events, long timeout) {
    return Math.max(
        0,
        SocketCalls.status(
            thread,
            SocketCalls.number(fd),
            SystemDescriptor.class,
            socket -> socket.await(events, timeout)));
  }

  @Native
  static int available(GuestThread thread, Handle fd) {
    return SocketCalls.call(thread, SocketCalls.number(fd), Descriptor.class, Descriptor::available)
        .intValue();
  }

  @Native
  static int sendOOB(GuestThread thread, Handle fd, byte value) {
    return SocketCalls.status(
        thread,
        SocketCalls.number(fd),
        StreamSocket.class,
        socket -> {
          socket.sendUrgent(value);
          return DONE;
        });
  }

  /** A guest's standard input is a stream, and never a socket that a parent left to it. */
  @Native
  static @Nullable Handle getChannel() {
    return null;
  }

  @Native
  static short pollinValue() {
    return SystemDescriptor.READABLE;
  }

  @Native(name = {"polloutValue", "pollconnValue"})
  static short polloutValue() {
    return SystemDescriptor.WRITABLE;
  }

  @Native
  static short pollerrValue() {
    return POLL_ERROR;
  }

  @Native
  static short pollhupValue() {
    return POLL_HANG_UP;
  }

  @Native
  static short pollnvalValue() {
    return POLL_INVALID;
  }
}
