package dev.belljar.vm.host.net;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * Where an isolate meets its debuggers: a listening socket, or one connection to a debugger that
 * listens. The embedder has chosen the address, so no grant applies.
 */
public final class DebugPort implements Closeable {
  private final @Nullable ServerSocket listener;
  private @Nullable Socket socket;
  private boolean isClosed;

  private DebugPort(@Nullable ServerSocket listener, @Nullable Socket socket) {
    this.listener = listener;
    this.socket = socket;
  }

  /**
   * @param timeoutMillis how long each {@link #accept} waits, or zero for ever
   */
  public static DebugPort listen(InetSocketAddress address, int timeoutMillis) throws IOException {
    ServerSocket listener = new ServerSocket();
    try {
      listener.setSoTimeout(timeoutMillis);
      listener.bind(address);
      return new DebugPort(listener, null);
    } catch (IOException e) {
      listener.close();
      throw e;
    }
  }

  public static DebugPort connect(InetSocketAddress address, int timeoutMillis) throws IOException {
    Socket socket = new Socket();
    try {
      socket.connect(address, timeoutMillis);
      return new DebugPort(null, socket);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** Null unless the port listens. */
  public @Nullable InetSocketAddress address() {
    return listener == null ? null : (InetSocketAddress) listener.getLocalSocketAddress();
  }

  /** Waits for the next connection. A port that does not listen has only the one. */
  public DebugConnection accept() throws IOException {
    Socket next = listener == null ? socket : listener.accept();
    synchronized (this) {
      socket = next;
      if (next != null && !isClosed) return new DebugConnection(next);
    }
    if (next != null) next.close();
    throw new IOException("the port is closed");
  }

  /** Ends any wait for a connection or for its input. What has been sent still goes out. */
  public synchronized void shutDown() {
    isClosed = true;
    try {
      if (listener != null) listener.close();
      if (socket != null) socket.shutdownInput();
    } catch (IOException closedAlready) {
      // Then nobody waits on it.
    }
  }

  @Override
  public synchronized void close() throws IOException {
    shutDown();
    if (socket != null) socket.close();
  }
}
