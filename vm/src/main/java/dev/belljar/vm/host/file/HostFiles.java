package dev.belljar.vm.host.file;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens, creates, moves and removes files for one guest, within its grants. */
public final class HostFiles {
  private static final int AT_REMOVEDIR = 0x200;
  private static final List<String> STANDARD_STREAMS =
      List.of(
          "/dev/stdin",
          "/dev/stdout",
          "/dev/stderr",
          "/dev/fd/0",
          "/dev/fd/1",
          "/dev/fd/2",
          "/proc/self/fd/0",
          "/proc/self/fd/1",
          "/proc/self/fd/2");

  private final @Nullable ClientProcess client;
  private final PathGuard guard;
  private final LinkRules links;
  private final DescriptorTable descriptors;
  private final BlockingCalls calls;
  private final FileLimits limits;

  /** Held from the check of a link or a move until it is made, so that the check still holds. */
  private final Object linking = new Object();

  /** Something to do with a name that the system can resolve. */
  public interface Action {
    void on(CString name) throws PosixException;
  }

  public HostFiles(
      GrantSet grants,
      Path workingDirectory,
      @Nullable ClientProcess client,
      TemporaryFolder temporary,
      DescriptorTable descriptors,
      BlockingCalls calls,
      FileLimits limits) {
    this.client = client;
    this.guard = new PathGuard(grants, workingDirectory, client, temporary, descriptors, calls);
    this.links = new LinkRules(guard, calls);
    this.descriptors = descriptors;
    this.calls = calls;
    this.limits = limits;
  }

  public FileMetadata metadata() {
    return new FileMetadata(this, guard, limits.written());
  }

  /** Opens a file or folder with {@link OpenFlags}, and returns its descriptor. */
  public int open(GuestPath path, int flags, int mode) throws PosixException {
    int stream = STANDARD_STREAMS.indexOf(path.path().raw());
    if (stream >= 0) return descriptors.duplicate(stream % DescriptorTable.STANDARD_STREAMS);
    return descriptors.add(() -> openFile(path, flags & OpenFlags.ALLOWED, mode));
  }

  /** Opens a file that gets no number. The caller closes it. */
  public OpenFile openFile(GuestPath path, int flags, int mode) throws PosixException {
    Need need = OpenFlags.writes(flags) ? Need.WRITE : Need.READ;
    try (Place place = guard.resolve(path, need, OpenFlags.followsLinks(flags))) {
      if (client != null && place.real().equals(ClientProcess.TERMINAL.raw()))
        return StandardStream.terminalOf(client, flags, calls, limits);
      if (OpenFlags.has(flags, OpenFlags.CREATE)) chargeForName(place);
      int all = flags | place.openFlags() | OpenFlags.NO_TERMINAL | SystemDescriptor.CLOSE_ON_EXEC;
      // Opening a named pipe waits for its other end.
      int fd =
          (int)
              calls.run(
                  null, () -> Libc.OPENAT.callOnce(place.fd(), place.name(), all, permitted(mode)));
      try {
        return new OpenFile(fd, calls, place.real(), limits);
      } catch (PosixException e) {
        Libc.CLOSE.callQuietly(fd);
        throw e;
      }
    }
  }

  /** Holds on to what a path leads to, without opening it. The caller closes the result. */
  SystemDescriptor pin(GuestPath path, Need need, boolean follow) throws PosixException {
    try (Place place = guard.resolve(path, need, follow)) {
      int flags = OpenFlags.PATH | place.openFlags() | SystemDescriptor.CLOSE_ON_EXEC;
      return new SystemDescriptor((int) Libc.OPENAT.call(place.fd(), place.name(), flags), calls);
    }
  }

  /** The names in a folder. */
  public List<CString> list(GuestPath path) throws PosixException {
    try (OpenFile folder = openFile(path, OpenFlags.DIRECTORY, 0)) {
      return new FolderReader(folder).rest(calls);
    }
  }

  public void createDirectory(GuestPath path, int mode) throws PosixException {
    try (Place place = guard.resolve(path, Need.WRITE, false)) {
      chargeForName(place);
      Libc.MKDIRAT.call(place.fd(), place.name(), permitted(mode));
    } catch (PosixException e) {
      // Code that makes each folder of a path in turn must get past those above its grant.
      throw e.isRefusal() && metadata().exists(path) ? new PosixException(Errno.EEXIST) : e;
    }
  }

  /** Removes a name only if it is, or only if it is not, that of a folder. */
  public void delete(GuestPath path, boolean directory) throws PosixException {
    try (Place place = movable(path)) {
      Libc.UNLINKAT.call(place.fd(), place.name(), directory ? AT_REMOVEDIR : 0);
    }
  }

  public void rename(GuestPath from, GuestPath to) throws PosixException {
    relink(Libc.RENAMEAT, from, to);
  }

  /** A second name gives the same rights as the first, so both must be writable. */
  public void link(GuestPath existing, GuestPath added) throws PosixException {
    // The system reports a missing file before any fault in the new name.
    try (Place source = guard.resolve(existing, Need.WRITE, false)) {
      source.status();
    }
    limits.written().take(FileLimits.ENTRY_COST);
    relink(Libc.LINKAT, existing, added);
  }

  private void relink(Libc function, GuestPath from, GuestPath to) throws PosixException {
    synchronized (linking) {
      try (Place source = movable(from);
          Place target = movable(to)) {
        // Nothing can take the name ".", and the system says so before it looks for the source.
        if (!guard.allowsAll() && !target.name().raw().equals(".")) {
          FileStatus moved = source.status();
          if (!moved.isRegular()) checkUnanchored(target);
          links.checkMove(source, moved, target);
        }
        function.call(source.fd(), source.name(), target.fd(), target.name(), 0);
      }
    }
  }

  public void symbolicLink(CString target, GuestPath link) throws PosixException {
    synchronized (linking) {
      try (Place place = guard.resolve(link, Need.WRITE, false)) {
        checkUnanchored(place);
        links.checkLink(place.realFolder(), target);
        chargeForName(place);
        Libc.SYMLINKAT.call(target, place.fd(), place.name());
      }
    }
  }

  /** Gives the action a name under which to bind a Unix-domain socket. */
  public void createSocket(GuestPath path, Action bind) throws PosixException {
    try (Place place = guard.resolve(path, Need.WRITE, false)) {
      chargeForName(place);
      bind.on(
          place.folder() == null
              ? place.name()
              : CString.ofDescriptor(place.fd()).resolve(place.name()));
    }
  }

  /** Whoever listens on a socket can be made to act, so reaching one needs the grant to write. */
  public void reachSocket(GuestPath path, Action connect) throws PosixException {
    try (SystemDescriptor socket = pin(path, Need.WRITE, true)) {
      connect.on(CString.ofDescriptor(socket.fd()));
    }
  }

  /** Returns the descriptor of a new {@link FolderWatcher}. */
  public int openWatcher() throws PosixException {
    return descriptors.add(
        () -> {
          limits.watchers().take();
          try {
            return new FolderWatcher(calls, limits);
          } catch (PosixException e) {
            limits.watchers().giveBack(1);
            throw e;
          }
        });
  }

  /** Returns the number of the watch. */
  public int watch(FolderWatcher watcher, GuestPath path, int mask) throws PosixException {
    try (SystemDescriptor folder = pin(path, Need.READ, true)) {
      return watcher.add(folder, mask);
    }
  }

  /** Fails with the denial that changing this name would meet. */
  public void checkChange(GuestPath path) throws PosixException {
    guard.resolve(path, Need.WRITE, false).close();
  }

  public CString readLink(GuestPath link) throws PosixException {
    try (Place place = guard.resolve(link, Need.READ, false)) {
      return PathNames.readLink(place.fd(), place.name());
    }
  }

  public CString realPath(CString path) throws PosixException {
    try (Place place = guard.resolve(GuestPath.of(path), Need.LOOK, true)) {
      if (!place.follows()) {
        place.status();
        return PathNames.toPath(place.real());
      }
      byte[] real = new byte[CString.MAX_PATH];
      Libc.REALPATH.call(place.name(), real);
      return CString.of(real);
    }
  }

  /** The real path of as much as exists and may be seen, followed by the rest as it was given. */
  public CString canonicalPath(CString path) throws PosixException {
    String whole = guard.absolute(path).raw();
    for (String kept = whole; !kept.isEmpty(); kept = PathNames.parent(kept)) {
      try {
        whole = realPath(new CString(kept)).raw() + whole.substring(kept.length());
        break;
      } catch (PosixException e) {
        boolean isAbsent =
            e.errno() == Errno.ENOENT || e.errno() == Errno.ENOTDIR || e.errno() == Errno.EACCES;
        // The JDK's C code overlooks any failure at the last name.
        if (!isAbsent && (kept.length() < whole.length() || kept.length() >= CString.MAX_PATH))
          throw e;
      }
    }
    return PathNames.toPath(PathNames.normalize(whole));
  }

  /** A guest under grants cannot make a program that runs as its owner. */
  int permitted(int mode) {
    return mode & (guard.allowsAll() ? 07777 : 01777);
  }

  private Place movable(GuestPath path) throws PosixException {
    Place place = guard.resolve(path, Need.WRITE, false);
    if (!guard.isFixed(place)) return place;
    place.close();
    throw new PosixException(Errno.EBUSY);
  }

  private void checkUnanchored(Place place) throws PosixException {
    if (guard.anchorsGrant(place))
      throw PosixException.refused(
          Errno.EACCES, "only a plain file may replace the path of a grant");
  }

  private void chargeForName(Place place) throws PosixException {
    if (!limits.written().isUnlimited() && !place.exists())
      limits.written().take(FileLimits.ENTRY_COST);
  }
}
