package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.net.HostNetwork;
import dev.belljar.vm.host.net.SocketAddresses;
import dev.belljar.vm.host.net.UnixSocket;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.io.IOException;

/** Unix-domain sockets. */
@NativesOf("sun/nio/ch/UnixDomainSockets")
final class UnixDomainNatives {
  private UnixDomainNatives() {}

  /** Says that they are supported. */
  @Native
  static boolean init() {
    return true;
  }

  @Native
  static int socket0(GuestThread thread) {
    return SocketCalls.onNetwork(thread, HostNetwork::openUnix);
  }

  @Native
  static void bind0(GuestThread thread, Handle fd, Handle name) {
    CString path = Transfers.name(name);
    SocketCalls.run(thread, SocketCalls.number(fd), UnixSocket.class, socket -> socket.bind(path));
  }

  @Native
  static int connect0(GuestThread thread, Handle fd, Handle name) {
    CString path = Transfers.name(name);
    return SocketCalls.status(
        thread,
        SocketCalls.number(fd),
        UnixSocket.class,
        socket -> {
          try {
            socket.connect(path);
            return SocketNatives.DONE;
          } catch (PosixException e) {
            // The listener's backlog is full, and no connection is under way.
            throw e.errno() == Errno.EAGAIN ? PosixException.of(new IOException(e.reason())) : e;
          }
        });
  }

  @Native
  static int accept0(GuestThread thread, Handle fd, Handle accepted, Handle peer) {
    byte[] address = new byte[SocketAddresses.STORAGE_SIZE];
    int status = SocketNatives.acceptInto(thread, fd, accepted, address);
    if (status != SocketNatives.DONE) return status;
    CString name =
        SocketCalls.call(
            thread,
            SocketCalls.number(accepted),
            UnixSocket.class,
            socket -> socket.nameOfPeer(address));
    peer.setElement(0, Allocation.bytes(thread, name.bytes()));
    return status;
  }

  @Native
  static byte[] localAddress0(GuestThread thread, Handle fd) {
    return SocketCalls.call(thread, SocketCalls.number(fd), UnixSocket.class, UnixSocket::name)
        .bytes();
  }
}
