package dev.belljar.vm.host.net;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;

/** The options that a guest may read and set, with Linux's level and number for each. */
public enum SocketOption {
  SO_REUSEADDR(Level.SOCKET, 2),
  SO_ERROR(Level.SOCKET, 4),
  SO_BROADCAST(Level.SOCKET, 6),
  SO_SNDBUF(Level.SOCKET, 7),
  SO_RCVBUF(Level.SOCKET, 8),
  SO_KEEPALIVE(Level.SOCKET, 9),
  SO_OOBINLINE(Level.SOCKET, 10),
  SO_LINGER(Level.SOCKET, 13),
  SO_REUSEPORT(Level.SOCKET, 15),
  SO_PEERCRED(Level.SOCKET, 17),
  SO_INCOMING_NAPI_ID(Level.SOCKET, 56),
  TCP_NODELAY(Level.TCP, 1),
  TCP_KEEPIDLE(Level.TCP, 4),
  TCP_KEEPINTVL(Level.TCP, 5),
  TCP_KEEPCNT(Level.TCP, 6),
  TCP_QUICKACK(Level.TCP, 12),
  IP_TOS(Level.IP, 1),
  IP_MTU_DISCOVER(Level.IP, 10),
  IP_MULTICAST_IF(Level.IP, 32),
  IP_MULTICAST_TTL(Level.IP, 33),
  IP_MULTICAST_LOOP(Level.IP, 34),
  IP_MULTICAST_ALL(Level.IP, 49),
  IPV6_MULTICAST_IF(Level.IPV6, 17),
  IPV6_MULTICAST_HOPS(Level.IPV6, 18),
  IPV6_MULTICAST_LOOP(Level.IPV6, 19),
  IPV6_MTU_DISCOVER(Level.IPV6, 23),
  IPV6_V6ONLY(Level.IPV6, 26),
  IPV6_MULTICAST_ALL(Level.IPV6, 29),
  IPV6_TCLASS(Level.IPV6, 67);

  static final class Level {
    static final int IP = 0;
    static final int SOCKET = 1;
    static final int TCP = 6;
    static final int IPV6 = 41;

    private Level() {}
  }

  final int level;
  final int number;

  SocketOption(int level, int number) {
    this.level = level;
    this.number = number;
  }

  public static SocketOption of(int level, int number) throws PosixException {
    for (SocketOption option : values())
      if (option.level == level && option.number == number) return option;
    throw new PosixException(Errno.ENOPROTOOPT);
  }
}
