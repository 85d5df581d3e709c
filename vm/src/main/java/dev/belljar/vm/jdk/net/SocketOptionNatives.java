package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.net.HostSocket;
import dev.belljar.vm.host.net.SocketOption;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** Socket options, with the adjustments that the JDK's C code makes for Linux. */
@NativesOf({"sun/nio/ch/Net", "jdk/net/LinuxSocketOptions"})
final class SocketOptionNatives {
  private static final int TYPE_OF_SERVICE_MASK = 0xfe;
  private static final int SMALLEST_RECEIVE_BUFFER = 1024;
  private static final int NEVER_FRAGMENT = 2;

  private SocketOptionNatives() {}

  @Native
  static int getIntOption0(GuestThread thread, Handle fd, boolean convert, int level, int number) {
    return SocketCalls.call(
        thread,
        SocketCalls.number(fd),
        HostSocket.class,
        socket -> {
          SocketOption option = SocketOption.of(level, number);
          int[] value = socket.option(option);
          return switch (option) {
            case SO_LINGER -> value[0] != 0 ? value[1] : -1;
            // Linux doubles these.
            case SO_SNDBUF, SO_RCVBUF -> convert ? value[0] / 2 : value[0];
            default -> value[0];
          };
        });
  }

  @Native
  static void setIntOption0(
      GuestThread thread, Handle fd, boolean convert, int level, int number, int value) {
    SocketCalls.run(
        thread,
        SocketCalls.number(fd),
        HostSocket.class,
        socket -> {
          SocketOption option = SocketOption.of(level, number);
          socket.setOption(option, convert ? adjusted(option, value) : value);
        });
  }

  private static int adjusted(SocketOption option, int value) {
    return switch (option) {
      case IP_TOS -> value & TYPE_OF_SERVICE_MASK;
      case SO_RCVBUF -> Math.max(value, SMALLEST_RECEIVE_BUFFER);
      default -> value;
    };
  }

  static int get(GuestThread thread, int fd, SocketOption option) {
    return SocketCalls.call(thread, fd, HostSocket.class, socket -> socket.option(option)[0]);
  }

  static void set(GuestThread thread, int fd, SocketOption option, int value) {
    SocketCalls.run(thread, fd, HostSocket.class, socket -> socket.setOption(option, value));
  }

  @Native(name = {"keepAliveOptionsSupported0", "quickAckSupported0", "incomingNapiIdSupported0"})
  static boolean supported() {
    return true;
  }

  @Native
  static int getTcpKeepAliveProbes0(GuestThread thread, int fd) {
    return get(thread, fd, SocketOption.TCP_KEEPCNT);
  }

  @Native
  static void setTcpKeepAliveProbes0(GuestThread thread, int fd, int value) {
    set(thread, fd, SocketOption.TCP_KEEPCNT, value);
  }

  @Native
  static int getTcpKeepAliveTime0(GuestThread thread, int fd) {
    return get(thread, fd, SocketOption.TCP_KEEPIDLE);
  }

  @Native
  static void setTcpKeepAliveTime0(GuestThread thread, int fd, int value) {
    set(thread, fd, SocketOption.TCP_KEEPIDLE, value);
  }

  @Native
  static int getTcpKeepAliveIntvl0(GuestThread thread, int fd) {
    return get(thread, fd, SocketOption.TCP_KEEPINTVL);
  }

  @Native
  static void setTcpKeepAliveIntvl0(GuestThread thread, int fd, int value) {
    set(thread, fd, SocketOption.TCP_KEEPINTVL, value);
  }

  @Native
  static boolean getQuickAck0(GuestThread thread, int fd) {
    return get(thread, fd, SocketOption.TCP_QUICKACK) != 0;
  }

  @Native
  static void setQuickAck0(GuestThread thread, int fd, boolean on) {
    set(thread, fd, SocketOption.TCP_QUICKACK, on ? 1 : 0);
  }

  @Native
  static boolean getIpDontFragment0(GuestThread thread, int fd, boolean isIpv6) {
    return get(thread, fd, isIpv6 ? SocketOption.IPV6_MTU_DISCOVER : SocketOption.IP_MTU_DISCOVER)
        == NEVER_FRAGMENT;
  }

  @Native
  static void setIpDontFragment0(GuestThread thread, int fd, boolean on, boolean isIpv6) {
    if (isIpv6) set(thread, fd, SocketOption.IPV6_MTU_DISCOVER, on ? NEVER_FRAGMENT : 0);
    set(thread, fd, SocketOption.IP_MTU_DISCOVER, on ? NEVER_FRAGMENT : 0);
  }

  @Native
  static int getIncomingNapiId0(GuestThread thread, int fd) {
    return get(thread, fd, SocketOption.SO_INCOMING_NAPI_ID);
  }

  /** The peer's user is in the high half, and its group in the low. */
  @Native
  static long getSoPeerCred0(GuestThread thread, int fd) {
    int[] peer =
        SocketCalls.call(
            thread, fd, HostSocket.class, socket -> socket.option(SocketOption.SO_PEERCRED));
    if (peer[1] == -1) throw SocketCalls.raise(thread, new PosixException(Errno.ENOTCONN));
    return (long) peer[1] << Integer.SIZE | Integer.toUnsignedLong(peer[2]);
  }
}
