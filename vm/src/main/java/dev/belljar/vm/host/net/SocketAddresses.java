package dev.belljar.vm.host.net;

import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Converts between addresses and Linux's {@code sockaddr}. */
public final class SocketAddresses {
  public static final short UNIX = 1;
  public static final short IPV4 = 2;
  public static final short IPV6 = 10;

  // The family is at offset zero.
  public static final int PORT = 2;
  public static final int IPV4_ADDRESS = 4;
  public static final int IPV4_SIZE = 16;
  public static final int IPV6_FLOW = 4;
  public static final int IPV6_ADDRESS = 8;
  public static final int IPV6_SCOPE = 24;
  public static final int IPV6_SIZE = 28;

  /** Holds an address of any family. */
  public static final int STORAGE_SIZE = 128;

  private static final int UNIX_PATH = 2;
  private static final int MAX_UNIX_PATH = 107;

  /** Where an IPv6 address holds the IPv4 address that it stands for, after two bytes of ones. */
  private static final int MAPPED_IPV4 = IPV6_SCOPE - Integer.BYTES;

  private SocketAddresses() {}

  /** Encodes an address for a socket of the given family. A socket for IPv6 also serves IPv4. */
  static byte[] encode(InetSocketAddress address, short family) throws PosixException {
    InetAddress host = address.getAddress();
    ByteBuffer struct = Libc.struct(family == IPV6 ? IPV6_SIZE : IPV4_SIZE).putShort(0, family);
    if (host instanceof Inet6Address wide) {
      if (family != IPV6) throw new PosixException(Errno.EAFNOSUPPORT);
      struct.put(IPV6_ADDRESS, wide.getAddress()).putInt(IPV6_SCOPE, wide.getScopeId());
    } else if (family != IPV6) {
      struct.put(IPV4_ADDRESS, host.getAddress());
    } else if (!host.isAnyLocalAddress()) {
      struct.putShort(MAPPED_IPV4 - Short.BYTES, (short) -1).put(MAPPED_IPV4, host.getAddress());
    }
    return struct.order(ByteOrder.BIG_ENDIAN).putShort(PORT, (short) address.getPort()).array();
  }

  /** The array has at least {@link #IPV6_SIZE} bytes. */
  public static InetSocketAddress decode(byte[] bytes) throws PosixException {
    ByteBuffer struct = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    InetAddress host =
        switch (struct.getShort(0)) {
          case IPV4 ->
              hostOf(Arrays.copyOfRange(bytes, IPV4_ADDRESS, IPV4_ADDRESS + Integer.BYTES), 0);
          case IPV6 ->
              hostOf(
                  Arrays.copyOfRange(bytes, IPV6_ADDRESS, IPV6_SCOPE), struct.getInt(IPV6_SCOPE));
          default -> throw new PosixException(Errno.EAFNOSUPPORT);
        };
    return new InetSocketAddress(host, struct.order(ByteOrder.BIG_ENDIAN).getChar(PORT));
  }

  /** An IPv6 address that stands for one of IPv4 becomes that, so that grants see through it. */
  public static InetAddress hostOf(byte[] bytes, int scope) throws PosixException {
    try {
      InetAddress host = InetAddress.getByAddress(bytes);
      return scope != 0 && host instanceof Inet6Address
          ? Inet6Address.getByAddress(null, bytes, scope)
          : host;
    } catch (UnknownHostException e) {
      throw new PosixException(Errno.EINVAL);
    }
  }

  public static byte[] encode(CString path) throws PosixException {
    checkFits(path);
    return Libc.struct(UNIX_PATH + MAX_UNIX_PATH + 1).putShort(UNIX).put(path.bytes()).array();
  }

  static void checkFits(CString path) throws PosixException {
    if (path.raw().length() > MAX_UNIX_PATH)
      throw PosixException.of(new IOException("Unix domain path too long"));
  }

  public static CString decodePath(byte[] bytes) {
    return CString.of(bytes, UNIX_PATH, bytes.length - UNIX_PATH);
  }
}
