package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.PathBytes;
import dev.belljar.vm.host.StreamSocket;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/** Unix-domain sockets. Their addresses are files, so it is the grants on files that apply. */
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
    return SocketCalls.onNetwork(
        thread, network -> network.openStream(StandardProtocolFamily.UNIX, false));
  }

  @Native
  static void bind0(GuestThread thread, Handle fd, Handle name) {
    Path path = PathBytes.toPath(name.bytes());
    SocketCalls.run(
        thread, SocketCalls.number(fd), StreamSocket.class, socket -> socket.bind(path));
  }

  @Native
  static int connect0(GuestThread thread, Handle fd, Handle name) {
    Path path = PathBytes.toPath(name.bytes());
    return SocketNatives.status(
        SocketCalls.call(
            thread, SocketCalls.number(fd), StreamSocket.class, socket -> socket.connect(path)));
  }

  @Native
  static int accept0(GuestThread thread, Handle fd, Handle accepted, Handle peer) {
    if (!SocketNatives.acceptInto(thread, fd, accepted)) {
      return SocketNatives.status(false);
    }
    SocketAddress remote =
        SocketCalls.call(
            thread, SocketCalls.number(accepted), StreamSocket.class, StreamSocket::remoteAddress);
    peer.setElement(
        0,
        Allocation.bytes(
            thread,
            remote instanceof UnixDomainSocketAddress named
                ? PathBytes.of(named.getPath())
                : new byte[0]));
    return SocketNatives.status(true);
  }

  @Native
  static byte[] localAddress0(GuestThread thread, Handle fd) {
    return PathBytes.of(
        SocketCalls.call(thread, SocketCalls.number(fd), StreamSocket.class, StreamSocket::path));
  }
}
