package dev.belljar.vm.host;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.nio.channels.NetworkChannel;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What all kinds of socket share: an address and options. */
public abstract sealed class HostSocket extends Selectable permits StreamSocket, DatagramEndpoint {
  /** Options that Linux keeps on any socket, but the host's kind of channel has no use for. */
  private final Map<String, Integer> idleOptions = new ConcurrentHashMap<>();

  final ProtocolFamily family;

  HostSocket(HostNetwork network, ProtocolFamily family) {
    super(network);
    this.family = family;
  }

  NetworkChannel socket() {
    return (NetworkChannel) channel();
  }

  public abstract void bind(InetSocketAddress address) throws PosixException;

  /** Returns false if the connection is under way and the socket may not block. */
  public abstract boolean connect(InetSocketAddress address) throws PosixException;

  public abstract SocketAddress remoteAddress() throws PosixException;

  /** The wildcard address and port zero until the socket is bound. */
  public InetSocketAddress localAddress() throws PosixException {
    if (ask(socket()::getLocalAddress).orElse(null) instanceof InetSocketAddress bound) {
      return bound;
    }
    return new InetSocketAddress(
        InetAddress.ofLiteral(family == StandardProtocolFamily.INET6 ? "::" : "0.0.0.0"), 0);
  }

  /** An option by its name in Java. A flag is zero or one, and an interface is its index. */
  public int option(String name) throws PosixException {
    SocketOption<?> option = find(name);
    if (option == null) {
      return idleOptions.getOrDefault(name, 0);
    }
    return switch (ask(() -> socket().getOption(option)).orElse(null)) {
      case Boolean flag -> flag ? 1 : 0;
      case Integer value -> value;
      case NetworkInterface device -> device.getIndex();
      case null, default -> 0;
    };
  }

  public void setOption(String name, int value) throws PosixException {
    SocketOption<?> option = find(name);
    if (option == null) {
      idleOptions.put(name, value);
    } else {
      perform(() -> set(option, value));
    }
  }

  private <T> void set(SocketOption<T> option, int value) throws IOException {
    Class<T> type = option.type();
    Object boxed =
        type == Boolean.class
            ? (Object) (value != 0)
            : type == NetworkInterface.class ? NetworkInterface.getByIndex(value) : (Object) value;
    socket().setOption(option, type.cast(boxed));
  }

  private @Nullable SocketOption<?> find(String name) {
    for (SocketOption<?> option : socket().supportedOptions()) {
      if (option.name().equals(name)) {
        return option;
      }
    }
    return null;
  }

  interface Question {
    @Nullable Object ask() throws IOException;
  }

  interface Action {
    void run() throws IOException;
  }

  /** The host's channels report misuse with unchecked exceptions, which a guest must not cause. */
  static Optional<Object> ask(Question question) throws PosixException {
    try {
      return Optional.ofNullable(question.ask());
    } catch (IOException e) {
      throw PosixException.of(e);
    } catch (IllegalArgumentException | IllegalStateException | UnsupportedOperationException e) {
      throw new PosixException(Errno.EINVAL);
    }
  }

  static void perform(Action action) throws PosixException {
    ask(
        () -> {
          action.run();
          return null;
        });
  }

  static SocketAddress connected(Question remote) throws PosixException {
    return (SocketAddress) ask(remote).orElseThrow(() -> new PosixException(Errno.ENOTCONN));
  }
}
