package dev.belljar.vm.host.daemon;

import dev.belljar.vm.host.file.FileStatus;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.host.net.SocketAddresses;
import dev.belljar.vm.host.process.Child;
import dev.belljar.vm.host.process.Link;
import dev.belljar.vm.host.process.Spawn;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The private folder in which each of a user's daemons has its socket and its log. It is held open
 * from the check on, and so cannot be swapped for another.
 */
final class SocketFolder implements AutoCloseable {
  static final String LOG_SUFFIX = ".log";

  private static final int PRIVATE = 0700;
  private static final int PERMISSIONS = 0777;
  private static final int LOCK_EX = 2;
  private static final int LOCK_UN = 8;
  private static final int BACKLOG = 4096;

  /** Forks once more, so that the daemon is no child of the client, whose guest would see it. */
  private static final String DETACH = "exec 3<&0; \"$@\" <&3 3<&- &";

  private final String path;
  private final int user;
  private final int fd;
  private final BlockingCalls calls = new BlockingCalls();

  /** Makes it if need be. Anyone may take a name among the temporary files, so it is checked. */
  SocketFolder() throws IOException {
    user = (int) Libc.GETEUID.callSurely();
    String runtime = System.getenv("XDG_RUNTIME_DIR");
    path =
        runtime != null && runtime.startsWith("/")
            ? runtime.concat("/belljar")
            : "/tmp/.belljar-daemon-".concat(Integer.toString(user));
    try {
      Libc.MKDIRAT.callQuietly(0, CString.of(path), PRIVATE);
      int flags = OpenFlags.DIRECTORY | OpenFlags.NO_FOLLOW | SystemDescriptor.CLOSE_ON_EXEC;
      fd = (int) Libc.OPENAT.call(0, CString.of(path), flags);
      FileStatus status = FileStatus.of(fd);
      if (status.user() == user && (status.mode() & PERMISSIONS) == PRIVATE) return;
      close();
    } catch (PosixException e) {
      throw new IOException("cannot open the folder " + path + ": " + e.reason(), e);
    }
    throw new IOException(path + " is not a folder that only you can use");
  }

  String logOf(String name) {
    return path + "/" + name + LOG_SUFFIX;
  }

  List<String> names() {
    String[] all =
        Objects.requireNonNullElse(new File(CString.ofDescriptor(fd).raw()).list(), new String[0]);
    return Arrays.stream(all).filter(SocketFolder::isSocket).sorted().toList();
  }

  static boolean isSocket(String name) {
    return name.matches("\\p{XDigit}+");
  }

  /** Null if no daemon listens there. */
  @Nullable Link connect(String name) throws PosixException {
    Link link = new Link(Link.socket(), calls);
    try {
      byte[] address = addressOf(name);
      Libc.CONNECT.call(link.fd(), address, address.length);
      if (link.peer().user() != user) throw new PosixException(Errno.EACCES);
      return link;
    } catch (PosixException e) {
      link.closeQuietly();
      if (e.errno() == Errno.ENOENT || e.errno() == Errno.ECONNREFUSED) return null;
      throw e;
    }
  }

  /**
   * Starts a daemon unless another client has just done so. The socket listens from before the
   * daemon starts, so nobody has to poll for it, and all who wait find out if the start fails.
   */
  @Nullable Link connectOrStart(String name, List<String> command, List<String> variables)
      throws PosixException {
    Libc.FLOCK.call(fd, LOCK_EX);
    try {
      Link link = connect(name);
      if (link != null) return link;
      removeStale();
      try (Link listener = new Link(Link.socket(), calls)) {
        byte[] address = addressOf(name);
        Libc.BIND.call(listener.fd(), address, address.length);
        Libc.LISTEN.call(listener.fd(), BACKLOG);
        start(listener, name, command, variables);
        return connect(name);
      }
    } finally {
      Libc.FLOCK.callQuietly(fd, LOCK_UN);
    }
  }

  /** A daemon that was killed outright leaves its files behind. The caller holds the lock. */
  private void removeStale() throws PosixException {
    for (String name : names()) {
      Link link = connect(name);
      if (link != null) {
        link.close();
      } else {
        Libc.UNLINKAT.callQuietly(fd, new CString(name), 0);
        Libc.UNLINKAT.callQuietly(fd, new CString(name + LOG_SUFFIX), 0);
      }
    }
  }

  private void start(Link listener, String name, List<String> command, List<String> variables)
      throws PosixException {
    int flags =
        OpenFlags.WRITE_ONLY
            | OpenFlags.CREATE
            | OpenFlags.APPEND
            | OpenFlags.NO_FOLLOW
            | SystemDescriptor.CLOSE_ON_EXEC;
    int log = (int) Libc.OPENAT.call(fd, new CString(name + LOG_SUFFIX), flags, 0600);
    try {
      List<CString> words =
          Stream.concat(Stream.of("/bin/sh", "-c", DETACH, "sh"), command.stream())
              .map(CString::of)
              .toList();
      int[] streams = {listener.fd(), log, log};
      Child shell =
          new Spawn(
                  words,
                  variables.stream().map(CString::new).toList(),
                  CString.ofDescriptor(fd),
                  streams,
                  true,
                  CString.EMPTY)
              .start(calls);
      shell.reap();
    } finally {
      Libc.CLOSE.callQuietly(log);
    }
  }

  /** This name is short enough for a socket, however long the folder's is. */
  private byte[] addressOf(String name) throws PosixException {
    return SocketAddresses.encode(CString.ofDescriptor(fd).resolve(new CString(name)));
  }

  @Override
  public void close() {
    Libc.CLOSE.callQuietly(fd);
  }
}
