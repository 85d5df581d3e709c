package dev.belljar.vm.host.daemon;

import dev.belljar.vm.host.file.FileStatus;
import dev.belljar.vm.host.net.SocketAddresses;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;

/**
 * The daemon's end. The client that starts a daemon gives it a listening socket as its standard
 * input, and the {@link SocketFolder} as its working directory.
 */
public final class Listener implements AutoCloseable {
  private static final int SHUT_RDWR = 2;

  private final SystemDescriptor socket = new SystemDescriptor(0, new BlockingCalls());
  private final Path file;
  private final long inode;
  private volatile boolean isClosed;

  /**
   * @throws IOException if this process was not started by a client
   */
  public Listener() throws IOException {
    byte[] address = new byte[SocketAddresses.STORAGE_SIZE];
    try {
      Libc.GETSOCKNAME.call(socket.fd(), address, new int[] {address.length});
      String name = SocketAddresses.decodePath(address).raw();
      file = Path.of(name.substring(name.lastIndexOf('/') + 1)).toAbsolutePath();
      inode = FileStatus.of(file, false).inode();
    } catch (PosixException e) {
      throw new IOException("only a client can start a daemon", e);
    }
  }

  public Path file() {
    return file;
  }

  /** The system's descriptor for the next connection, or nothing when the time is up. */
  public OptionalInt accept(Duration timeout) {
    try {
      if (socket.await(SystemDescriptor.READABLE, timeout.toMillis()) == 0 || isClosed)
        return OptionalInt.empty();
      return OptionalInt.of(
          (int) socket.call(Libc.ACCEPT4, socket.fd(), 0, 0, SystemDescriptor.CLOSE_ON_EXEC));
    } catch (PosixException closedOrOutOfDescriptors) {
      if (!isClosed) LockSupport.parkNanos(timeout.toNanos());
      return OptionalInt.empty();
    }
  }

  /** Whether clients can still find it. Cleaners of temporary files remove sockets too. */
  public boolean isReachable() {
    try {
      return !isClosed && FileStatus.of(file, false).inode() == inode;
    } catch (PosixException removed) {
      return false;
    }
  }

  /** The time of a socket's file tells the other daemons when this one was last of use. */
  public void noteUse() {
    file.toFile().setLastModified(System.currentTimeMillis());
  }

  /** How many of the user's other daemons have been of use since this one was. */
  public long moreRecentlyUsed() {
    long own = file.toFile().lastModified();
    File[] files =
        Objects.requireNonNullElse(file.resolveSibling(".").toFile().listFiles(), new File[0]);
    return Arrays.stream(files)
        .filter(each -> SocketFolder.isSocket(each.getName()) && each.lastModified() > own)
        .count();
  }

  /** Clients that wait to be accepted are dropped, and start another daemon. */
  @Override
  public synchronized void close() {
    if (isClosed) return;
    // While this one listens, no client puts another socket in its place.
    if (isReachable()) {
      File log = new File(file + SocketFolder.LOG_SUFFIX);
      if (log.length() == 0) log.delete();
      file.toFile().delete();
    }
    isClosed = true;
    // This also ends the wait for a connection.
    Libc.SHUTDOWN.callQuietly(socket.fd(), SHUT_RDWR);
    try {
      SystemDescriptor.redirectToNothing(socket.fd());
    } catch (PosixException _) {
      // Then they are dropped when the process ends.
    }
  }
}
