package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.HostSocket;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.Map;

/** Turns Linux's numbers for socket options back into Java's names. */
@NativesOf({"sun/nio/ch/Net", "jdk/net/LinuxSocketOptions"})
final class SocketOptionNatives {
  private static final int LEVEL_IP = 0;
  private static final int LEVEL_SOCKET = 1;
  private static final int LEVEL_TCP = 6;
  private static final int LEVEL_IPV6 = 41;

  private static final Map<Integer, Map<Integer, String>> NAMES =
      Map.of(
          LEVEL_SOCKET,
          Map.of(
              2,
              "SO_REUSEADDR",
              6,
              "SO_BROADCAST",
              7,
              "SO_SNDBUF",
              8,
              "SO_RCVBUF",
              9,
              "SO_KEEPALIVE",
              10,
              "SO_OOBINLINE",
              13,
              "SO_LINGER",
              15,
              "SO_REUSEPORT"),
          LEVEL_TCP,
          Map.of(1, "TCP_NODELAY"),
          LEVEL_IP,
          Map.of(1, "IP_TOS", 33, "IP_MULTICAST_TTL", 34, "IP_MULTICAST_LOOP"),
          LEVEL_IPV6,
          Map.of(67, "IP_TOS", 18, "IP_MULTICAST_TTL", 19, "IP_MULTICAST_LOOP"));

  private SocketOptionNatives() {}

  @Native
  static int getIntOption0(GuestThread thread, Handle fd, boolean convert, int level, int option) {
    return get(thread, SocketCalls.number(fd), nameOf(thread, level, option));
  }

  @Native
  static void setIntOption0(
      GuestThread thread, Handle fd, boolean convert, int level, int option, int value) {
    set(thread, SocketCalls.number(fd), nameOf(thread, level, option), value);
  }

  private static String nameOf(GuestThread thread, int level, int option) {
    String name = NAMES.getOrDefault(level, Map.of()).get(option);
    if (name == null) {
      throw SocketCalls.raise(thread, new PosixException(Errno.ENOPROTOOPT));
    }
    return name;
  }

  static int get(GuestThread thread, int fd, String name) {
    return SocketCalls.call(thread, fd, HostSocket.class, socket -> socket.option(name));
  }

  static void set(GuestThread thread, int fd, String name, int value) {
    SocketCalls.run(thread, fd, HostSocket.class, socket -> socket.setOption(name, value));
  }

  @Native(name = {"keepAliveOptionsSupported0", "quickAckSupported0", "incomingNapiIdSupported0"})
  static boolean supported() {
    return true;
  }

  @Native
  static int getTcpKeepAliveProbes0(GuestThread thread, int fd) {
    return get(thread, fd, "TCP_KEEPCOUNT");
  }

  @Native
  static void setTcpKeepAliveProbes0(GuestThread thread, int fd, int value) {
    set(thread, fd, "TCP_KEEPCOUNT", value);
  }

  @Native
  static int getTcpKeepAliveTime0(GuestThread thread, int fd) {
    return get(thread, fd, "TCP_KEEPIDLE");
  }

  @Native
  static void setTcpKeepAliveTime0(GuestThread thread, int fd, int value) {
    set(thread, fd, "TCP_KEEPIDLE", value);
  }

  @Native
  static int getTcpKeepAliveIntvl0(GuestThread thread, int fd) {
    return get(thread, fd, "TCP_KEEPINTERVAL");
  }

  @Native
  static void setTcpKeepAliveIntvl0(GuestThread thread, int fd, int value) {
    set(thread, fd, "TCP_KEEPINTERVAL", value);
  }

  @Native
  static boolean getQuickAck0(GuestThread thread, int fd) {
    return get(thread, fd, "TCP_QUICKACK") != 0;
  }

  @Native
  static void setQuickAck0(GuestThread thread, int fd, boolean on) {
    set(thread, fd, "TCP_QUICKACK", on ? 1 : 0);
  }

  @Native
  static boolean getIpDontFragment0(GuestThread thread, int fd) {
    return get(thread, fd, "IP_DONTFRAGMENT") != 0;
  }

  @Native
  static void setIpDontFragment0(GuestThread thread, int fd, boolean on) {
    set(thread, fd, "IP_DONTFRAGMENT", on ? 1 : 0);
  }

  @Native
  static int getIncomingNapiId0(GuestThread thread, int fd) {
    return get(thread, fd, "SO_INCOMING_NAPI_ID");
  }

  @Native
  static long getSoPeerCred0(GuestThread thread) {
    throw SocketCalls.raise(
        thread, PosixException.refused(Errno.ENOTSUP, "Belljar does not report SO_PEERCRED"));
  }
}
