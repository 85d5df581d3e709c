package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket that the host holds. It accepts connections, and offers them to the oldest
 * listener whose version still accepts. While there is none, they wait here and in the backlog.
 *
 * <p>Invariant, whenever the lock is free: a listener is readable exactly if it is that one and a
 * connection waits.
 */
final class HeldPort {
  /** These cost descriptors that no guest is charged for, so the rest stay in the backlog. */
  private static final int MAX_WAITING = 16;

  private static final long RETRY_MILLIS = 50;

  private final ServerSocketChannel channel;
  private final boolean outlivesListeners;
  private final List<HeldListener> listeners = new ArrayList<>();
  private final Deque<SocketChannel> waiting = new ArrayDeque<>();
  private long vacantSince = System.nanoTime();

  private HeldPort(ServerSocketChannel channel, boolean outlivesListeners) {
    this.channel = channel;
    this.outlivesListeners = outlivesListeners;
  }

  /** Takes over a bound channel that blocks. */
  static HeldPort open(ServerSocketChannel channel, boolean outlivesListeners) {
    HeldPort port = new HeldPort(channel, outlivesListeners);
    Thread.ofVirtual().name("belljar-port").start(port::acceptAll);
    return port;
  }

  ServerSocketChannel channel() {
    return channel;
  }

  private void acceptAll() {
    try {
      while (awaitRoom()) {
        try {
          offer(channel.accept());
        } catch (IOException closedOrOutOfDescriptors) {
          Thread.sleep(RETRY_MILLIS);
        }
      }
    } catch (InterruptedException e) {
      close();
    }
  }

  private synchronized boolean awaitRoom() throws InterruptedException {
    while (waiting.size() >= MAX_WAITING) wait();
    return !isClosed();
  }

  private synchronized void offer(SocketChannel connection) {
    if (isClosed()) Descriptor.closeQuietly(connection);
    else waiting.add(connection);
    signal();
  }

  /** Null unless it is this listener's turn and a connection waits. */
  synchronized @Nullable SocketChannel take(HeldListener listener) {
    SocketChannel connection = listener.equals(inTurn()) ? waiting.poll() : null;
    if (connection != null) listener.tenancy().add(connection);
    signal();
    notifyAll();
    return connection;
  }

  synchronized void add(HeldListener listener) {
    listeners.add(listener);
    signal();
  }

  synchronized void remove(HeldListener listener) {
    if (!listeners.remove(listener)) return;
    vacantSince = System.nanoTime();
    if (outlivesListeners) signal();
    else close();
  }

  /** Restores the invariant. */
  synchronized void signal() {
    HeldListener next = waiting.isEmpty() ? null : inTurn();
    for (HeldListener listener : listeners) listener.setReadable(listener.equals(next));
  }

  private @Nullable HeldListener inTurn() {
    for (HeldListener listener : listeners) if (!listener.tenancy().hasStopped()) return listener;
    return null;
  }

  synchronized boolean isUsedBy(Tenancy tenancy) {
    return listeners.stream().anyMatch(each -> each.tenancy().equals(tenancy));
  }

  synchronized boolean isAwaitedBy(Tenancy tenancy) {
    return outlivesListeners
        && listeners.stream().anyMatch(each -> each.tenancy().equals(tenancy) && each.isAwaited());
  }

  synchronized boolean isVacantFor(Duration time) {
    return listeners.isEmpty() && System.nanoTime() - vacantSince > time.toNanos();
  }

  boolean isClosed() {
    return !channel.isOpen();
  }

  synchronized void close() {
    Descriptor.closeQuietly(channel);
    waiting.forEach(Descriptor::closeQuietly);
    waiting.clear();
    signal();
    notifyAll();
  }
}
