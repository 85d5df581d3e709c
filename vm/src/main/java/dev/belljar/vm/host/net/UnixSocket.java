package dev.belljar.vm.host.net;

import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.PosixException;

/**
 * A Unix-domain socket. Its address is a file, so it is the grants on files that apply.
 *
 * <p>Under grants the system is given a name that leads through a folder which is held open. The
 * guest is shown the one that it gave.
 */
public final class UnixSocket extends StreamSocket {
  private volatile CString givenName = CString.EMPTY;
  private volatile CString systemName = CString.EMPTY;

  UnixSocket(int fd, HostNetwork network) {
    super(fd, network, SocketAddresses.UNIX, false);
  }

  public void bind(CString name) throws PosixException {
    SocketAddresses.checkFits(name);
    network.files.createSocket(
        GuestPath.of(name),
        real -> {
          bindTo(SocketAddresses.encode(real));
          systemName = real;
        });
    givenName = name;
  }

  public void connect(CString name) throws PosixException {
    SocketAddresses.checkFits(name);
    network.files.reachSocket(GuestPath.of(name), real -> connectTo(SocketAddresses.encode(real)));
  }

  /** Empty until it is bound. */
  public CString name() {
    return givenName;
  }

  /** The name in a {@code sockaddr} that {@link #accept} has filled. */
  public CString nameOfPeer(byte[] address) {
    CString name = SocketAddresses.decodePath(address);
    if (name.raw().isEmpty()) return name;
    for (Descriptor each : network.descriptors.open().values())
      if (each instanceof UnixSocket own && own.systemName.equals(name)) return own.givenName;
    return name;
  }

  @Override
  StreamSocket connection(int fd) {
    UnixSocket connection = new UnixSocket(fd, network);
    connection.givenName = givenName;
    return connection;
  }
}
