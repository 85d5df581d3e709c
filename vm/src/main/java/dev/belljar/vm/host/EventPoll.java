package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Level-triggered {@code epoll} over a selector. Any thread may change it while another waits. */
public final class EventPoll extends Descriptor {
  /** With the events: report once, and then not until asked again. */
  private static final int ONE_SHOT = 1 << 30;

  private static final int INPUT = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;
  private static final int OUTPUT = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;
  private static final long FLUSH_RETRY_NANOS = 50_000;

  private final Selector selector;
  private final Map<Selectable, Interest> interests = new HashMap<>();

  /** Held while selecting, so that others can tell whether to wake the selector or to use it. */
  private final ReentrantLock selecting = new ReentrantLock();

  /** Set when a member closes. Unlike a selector's wake-up, another closer cannot use it up. */
  private volatile boolean disturbed;

  /** A descriptor that is ready, and for what. */
  public record Event(int fd, int events) {}

  private record Interest(int fd, boolean oneShot, SelectionKey key) {}

  EventPoll() throws PosixException {
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw PosixException.of(e);
    }
  }

  public synchronized boolean contains(Selectable member) {
    return interests.containsKey(member);
  }

  /** Adds a member, or changes the events that it is watched for. */
  public synchronized void watch(Selectable member, int fd, int events) throws PosixException {
    SelectableChannel channel = member.channel();
    int wanted =
        ((events & Selectable.READABLE) != 0 ? INPUT : 0)
            | ((events & Selectable.WRITABLE) != 0 ? OUTPUT : 0);
    member.polls.add(this);
    try {
      SelectionKey key = channel.register(selector, wanted & channel.validOps(), member);
      interests.put(member, new Interest(fd, (events & ONE_SHOT) != 0, key));
    } catch (ClosedChannelException | CancelledKeyException | ClosedSelectorException e) {
      throw new PosixException(Errno.EBADF);
    }
    if (selecting.isLocked()) {
      selector.wakeup();
    }
  }

  /** The key stays, since the member is likely to come back. */
  public synchronized void remove(Selectable member) {
    Interest interest = interests.remove(member);
    if (interest != null) {
      silence(interest.key);
    }
  }

  /** Waits until some member is ready or the time is up, and returns at most so many. */
  public List<Event> await(int most, long timeoutMillis) throws PosixException {
    return await(most, timeoutMillis, List.of());
  }

  /** Also returns, with what there is, once one of the given members has closed. */
  List<Event> await(int most, long timeoutMillis, List<Selectable> vital) throws PosixException {
    List<Event> ready = new ArrayList<>();
    long start = System.nanoTime();
    long left = timeoutMillis;
    while (true) {
      select(ready, most, left);
      if (!ready.isEmpty() || anyClosed(vital)) {
        return ready;
      }
      if (timeoutMillis >= 0) {
        left = timeoutMillis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        if (left <= 0) {
          return ready;
        }
      }
    }
  }

  static boolean anyClosed(List<Selectable> members) {
    for (Selectable member : members) {
      if (!member.channel().isOpen()) {
        return true;
      }
    }
    return false;
  }

  private void select(List<Event> ready, int most, long timeoutMillis) throws PosixException {
    if (Thread.currentThread().isInterrupted()) {
      throw new PosixException(Errno.ECANCELED);
    }
    List<SelectionKey> keys = new ArrayList<>();
    selecting.lock();
    try {
      if (timeoutMillis == 0 || disturbed) {
        selector.selectNow(keys::add);
      } else {
        selector.select(keys::add, Math.max(timeoutMillis, 0));
      }
      disturbed = false;
    } catch (ClosedSelectorException e) {
      throw new PosixException(Errno.EBADF);
    } catch (IOException e) {
      throw PosixException.of(e);
    } finally {
      selecting.unlock();
    }
    for (int i = 0; i < keys.size() && ready.size() < most; i++) {
      report(keys.get(i), ready);
    }
  }

  private synchronized void report(SelectionKey key, List<Event> ready) {
    Interest interest = interests.get((Selectable) key.attachment());
    int operations;
    try {
      operations = key.readyOps() & key.interestOps();
    } catch (CancelledKeyException e) {
      return;
    }
    if (interest != null && operations != 0) {
      int events =
          ((operations & INPUT) != 0 ? Selectable.READABLE : 0)
              | ((operations & OUTPUT) != 0 ? Selectable.WRITABLE : 0);
      ready.add(new Event(interest.fd, events));
      if (interest.oneShot) {
        silence(key);
      }
    }
  }

  private static void silence(SelectionKey key) {
    try {
      key.interestOps(0);
    } catch (CancelledKeyException _) {
      // A closed member is silent already.
    }
  }

  /** Lets go of a closed channel now, so that its port is free by the time its close returns. */
  void forget(Selectable member, SelectableChannel closed) {
    remove(member);
    disturbed = true;
    while (selector.isOpen() && closed.keyFor(selector) != null) {
      if (selecting.tryLock()) {
        try {
          selector.selectNow(_ -> {});
        } catch (IOException | ClosedSelectorException e) {
          return;
        } finally {
          selecting.unlock();
        }
      } else {
        selector.wakeup();
        LockSupport.parkNanos(FLUSH_RETRY_NANOS);
      }
    }
  }

  @Override
  public void close() {
    try {
      for (SelectionKey key : selector.keys()) {
        ((Selectable) key.attachment()).polls.remove(this);
      }
    } catch (ClosedSelectorException e) {
      return;
    }
    closeQuietly(selector);
  }
}
