package dev.belljar.vm.host.net;

import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A listening socket that the host holds. Its connections go to the oldest listener whose version
 * still accepts. While there is none, they wait in the backlog.
 */
final class HeldPort {
  private static final int F_DUPFD_CLOEXEC = 1030;

  private final int fd;
  private final boolean outlivesListeners;
  private final List<HeldListener> listeners = new ArrayList<>();
  private long vacantSince = System.nanoTime();
  private boolean closed;

  /** Keeps the socket of a listener that has just been bound. */
  HeldPort(HeldListener first, boolean outlivesListeners) throws PosixException {
    this.fd = (int) Libc.FCNTL.call(first.fd(), F_DUPFD_CLOEXEC, DescriptorTable.STANDARD_STREAMS);
    this.outlivesListeners = outlivesListeners;
    listeners.add(first);
  }

  /** Makes the listener's descriptor refer to this socket. */
  synchronized void add(HeldListener listener) throws PosixException {
    if (closed) throw new PosixException(Errno.EBADF);
    Libc.DUP3.call(fd, listener.fd(), SystemDescriptor.CLOSE_ON_EXEC);
    listeners.add(listener);
  }

  synchronized void remove(HeldListener listener) {
    listeners.remove(listener);
    vacantSince = System.nanoTime();
    if (outlivesListeners) assignTurn();
    else close();
  }

  /** Opens the gate of the one listener whose turn it is, and shuts the others. */
  synchronized void assignTurn() {
    boolean taken = false;
    for (HeldListener listener : listeners) {
      boolean inTurn = !taken && !listener.tenancy().hasStopped();
      listener.setOpen(inTurn);
      taken |= inTurn;
    }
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

  synchronized boolean isClosed() {
    return closed;
  }

  synchronized void close() {
    if (!closed) Libc.CLOSE.callQuietly(fd);
    closed = true;
  }
}
