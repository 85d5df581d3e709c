package dev.belljar.vm.jdk.net;

import dev.belljar.vm.host.net.HostNetwork;
import dev.belljar.vm.host.net.SocketAddresses;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.jdk.io.IoStatus;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes calls on a guest's sockets, and carries addresses and failures across. */
final class SocketCalls {
  private static final String INET_ADDRESS = "java/net/InetAddress";
  private static final int IPV6_SIZE = 16;

  interface Call<S, T> {
    T on(S subject) throws PosixException;
  }

  interface Action<S> {
    void on(S subject) throws PosixException;
  }

  private SocketCalls() {}

  static <T> T onNetwork(GuestThread thread, Call<HostNetwork, T> call) {
    try (var _ = thread.blocking()) {
      return call.on(thread.isolate().host().network());
    } catch (PosixException e) {
      throw raise(thread, e);
    }
  }

  static <S extends Descriptor, T> T call(
      GuestThread thread, int fd, Class<S> kind, Call<S, T> call) {
    try {
      return attempt(thread, fd, kind, call);
    } catch (PosixException e) {
      throw raise(thread, e);
    }
  }

  /** For a native that answers with an {@link IoStatus} if it has to be called again. */
  static <S extends Descriptor> int status(
      GuestThread thread, int fd, Class<S> kind, Call<S, Integer> call) {
    try {
      return attempt(thread, fd, kind, call);
    } catch (PosixException e) {
      if (IoStatus.isRetry(e)) return IoStatus.of(e);
      throw raise(thread, e);
    }
  }

  static <S extends Descriptor, T> T attempt(
      GuestThread thread, int fd, Class<S> kind, Call<S, T> call) throws PosixException {
    try (var _ = thread.blocking();
        Descriptor descriptor = Transfers.use(thread, fd)) {
      return call.on(descriptor.as(kind, Errno.ENOTSOCK));
    }
  }

  static <S extends Descriptor> void run(
      GuestThread thread, int fd, Class<S> kind, Action<S> action) {
    call(
        thread,
        fd,
        kind,
        subject -> {
          action.on(subject);
          return subject;
        });
  }

  static int number(Handle fd) {
    return fd.getInt("fd");
  }

  /** The JDK's C code picks the class by the errno alone. */
  static GuestException raise(GuestThread thread, PosixException failure) {
    String type =
        switch (failure.errno()) {
          case Errno.EPROTO -> "ProtocolException";
          case Errno.ECONNREFUSED, Errno.ETIMEDOUT, Errno.ENOTCONN -> "ConnectException";
          case Errno.EHOSTUNREACH -> "NoRouteToHostException";
          case Errno.EADDRINUSE, Errno.EADDRNOTAVAIL -> "BindException";
          case Errno.EACCES -> failure.isRefusal() ? "SocketException" : "BindException";
          default -> "SocketException";
        };
    return thread.raise("java/net/" + type, failure.reason());
  }

  static InetSocketAddress toHost(GuestThread thread, Handle address, int port) {
    Handle bytes = address.callObject("getAddress", "()[B");
    int scope = bytes.length() == IPV6_SIZE ? (int) address.call("getScopeId", "()I") : 0;
    return new InetSocketAddress(hostOf(thread, bytes, scope), port & 0xFFFF);
  }

  static InetAddress hostOf(GuestThread thread, Handle bytes, int scope) {
    return hostOf(thread, bytes.bytes(0, Math.min(bytes.length(), IPV6_SIZE + 1)), scope);
  }

  static InetAddress hostOf(GuestThread thread, byte[] bytes, int scope) {
    try {
      return SocketAddresses.hostOf(bytes, scope);
    } catch (PosixException e) {
      throw raise(thread, e);
    }
  }

  static InetSocketAddress decode(GuestThread thread, byte[] address) {
    try {
      return SocketAddresses.decode(address);
    } catch (PosixException e) {
      throw raise(thread, e);
    }
  }

  static Handle toGuest(GuestThread thread, @Nullable String name, InetAddress address) {
    Handle bytes = thread.handle(Allocation.bytes(thread, address.getAddress()));
    if (address instanceof Inet6Address scoped && scoped.getScopeId() != 0) {
      return Calls.construct(
          thread,
          "java/net/Inet6Address",
          "(Ljava/lang/String;[BI)V",
          name,
          bytes,
          scoped.getScopeId());
    }
    return thread.handle(
        (int)
            Calls.jdkStatic(
                thread,
                INET_ADDRESS,
                "getByAddress",
                "(Ljava/lang/String;[B)L" + INET_ADDRESS + ";",
                name,
                bytes));
  }

  static Handle toGuest(GuestThread thread, @Nullable String name, List<InetAddress> addresses) {
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(INET_ADDRESS),
        addresses.size(),
        i -> toGuest(thread, name, addresses.get(i)).ref());
  }

  static Handle toGuest(GuestThread thread, InetSocketAddress address) {
    return Calls.construct(
        thread,
        "java/net/InetSocketAddress",
        "(L" + INET_ADDRESS + ";I)V",
        toGuest(thread, null, address.getAddress()),
        address.getPort());
  }

  static boolean usesIpv6(GuestThread thread) {
    boolean declined =
        Calls.jdkStatic(
                thread,
                "java/lang/Boolean",
                "getBoolean",
                "(Ljava/lang/String;)Z",
                "java.net.preferIPv4Stack")
            != 0;
    return !declined && HostNetwork.supportsIpv6();
  }
}
