package dev.belljar.vm.host;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Optional;

/** A TCP or Unix-domain socket, which either listens or is one end of a connection. */
public sealed class StreamSocket extends HostSocket permits HeldListener {
  /** Java listens as it binds, before the guest names its backlog, so this is Linux's largest. */
  static final int BACKLOG = 4096;

  private static final int SHUT_INPUT = 0;
  private static final int SHUT_OUTPUT = 1;

  private volatile SelectableChannel channel;
  private volatile boolean outputShut;

  /** The name of a Unix-domain socket, as the guest gave it. */
  private volatile Path path = Path.of("");

  StreamSocket(HostNetwork network, ProtocolFamily family, SelectableChannel channel)
      throws IOException {
    super(network, family);
    this.channel = channel.configureBlocking(false);
  }

  @Override
  SelectableChannel channel() {
    return channel;
  }

  private SocketChannel connection() throws PosixException {
    if (channel instanceof SocketChannel connection) {
      return connection;
    }
    throw new PosixException(Errno.ENOTCONN);
  }

  boolean listens() {
    return channel instanceof ServerSocketChannel;
  }

  @Override
  public void bind(InetSocketAddress address) throws PosixException {
    if (channel instanceof ServerSocketChannel listener) {
      network.guard().checkListen(address);
      perform(() -> listener.bind(address, BACKLOG));
    } else {
      network.guard().checkSource(address);
      SocketChannel connection = connection();
      perform(() -> connection.bind(address));
    }
  }

  public void bind(Path name) throws PosixException {
    SocketChannel connection = connection();
    network
        .files()
        .create(name, real -> perform(() -> connection.bind(UnixDomainSocketAddress.of(real))));
    path = name;
  }

  public Path path() {
    return path;
  }

  /** Only now is a Unix-domain socket known to be a listener, so it is made again as one. */
  public synchronized void listen() throws PosixException {
    if (listens()) {
      return;
    }
    if (family != StandardProtocolFamily.UNIX || ask(connection()::getLocalAddress).isEmpty()) {
      throw new PosixException(Errno.EINVAL);
    }
    retire(channel);
    network.files().delete(path, false);
    network
        .files()
        .create(
            path,
            real -> {
              ServerSocketChannel listener = ServerSocketChannel.open(family);
              channel = listener.configureBlocking(false);
              listener.bind(UnixDomainSocketAddress.of(real), BACKLOG);
            });
  }

  /** Returns the descriptor of a new connection, or {@link #WOULD_BLOCK}. */
  public int accept() throws PosixException {
    if (!(channel instanceof ServerSocketChannel listener)) {
      throw new PosixException(Errno.EINVAL);
    }
    return retry(
        READABLE,
        () -> {
          SocketChannel accepted = listener.accept();
          if (accepted == null) {
            return WOULD_BLOCK;
          }
          StreamSocket socket = new StreamSocket(network, family, accepted);
          socket.path = path;
          return network.descriptors().add(socket);
        });
  }

  @Override
  public boolean connect(InetSocketAddress address) throws PosixException {
    network.guard().checkDestination(address);
    SocketChannel connection = connection();
    perform(() -> connection.connect(address));
    return complete();
  }

  /** Whoever listens there can be made to act, so this needs the grant to write. */
  public boolean connect(Path name) throws PosixException {
    SocketChannel connection = connection();
    network
        .files()
        .change(
            name,
            true,
            real -> perform(() -> connection.connect(UnixDomainSocketAddress.of(real))));
    return complete();
  }

  private boolean complete() throws PosixException {
    SocketChannel connection = connection();
    return retry(WRITABLE, () -> connection.finishConnect() ? 0 : WOULD_BLOCK) == 0;
  }

  /** Waits for a connection that is under way, and says whether it has been made. */
  public boolean awaitConnection(long timeoutMillis) throws PosixException {
    SocketChannel connection = connection();
    return (timeoutMillis == 0 || await(WRITABLE, timeoutMillis))
        && ask(connection::finishConnect).equals(Optional.of(true));
  }

  @Override
  public SocketAddress remoteAddress() throws PosixException {
    return connected(connection()::getRemoteAddress);
  }

  @Override
  public int read(ByteBuffer into) throws PosixException {
    return readFrom(connection(), into);
  }

  @Override
  public int write(ByteBuffer from) throws PosixException {
    if (outputShut) {
      throw new PosixException(Errno.EPIPE);
    }
    return writeTo(connection(), from);
  }

  @Override
  public long available() throws PosixException {
    return (Integer) ask(Channels.newInputStream(connection())::available).orElseThrow();
  }

  /** Ends input, output, or for any other value both. */
  public void shutdown(int how) throws PosixException {
    if (channel instanceof SocketChannel connection && connection.isConnected()) {
      if (how != SHUT_OUTPUT) {
        perform(connection::shutdownInput);
      }
      if (how != SHUT_INPUT) {
        outputShut = true;
        perform(connection::shutdownOutput);
      }
    }
  }

  public void sendUrgent(byte value) throws PosixException {
    SocketChannel connection = connection();
    perform(() -> connection.socket().sendUrgentData(value));
  }

  @Override
  public void setOption(String name, int value) throws PosixException {
    // Channels do not list this option, so it is also kept among the idle ones to be read back.
    if (name.equals("SO_OOBINLINE") && channel instanceof SocketChannel connection) {
      perform(() -> connection.socket().setOOBInline(value != 0));
    }
    super.setOption(name, value);
  }

  @Override
  public synchronized void close() {
    super.close();
  }
}
