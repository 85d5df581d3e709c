package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Opens, creates, moves and removes files for one guest, within its grants. */
public final class HostFiles {
  /** What a new name costs against the limit on bytes written: about one disk block. */
  static final int ENTRY_COST = 4096;

  private static final List<Path> STANDARD_STREAMS =
      List.of(Path.of("/dev/stdin"), Path.of("/dev/stdout"), Path.of("/dev/stderr"));
  private static final LinkOption[] FOLLOW = {};
  private static final LinkOption[] NO_FOLLOW = {LinkOption.NOFOLLOW_LINKS};

  private final Host host;
  private final PathGuard guard;
  private final Budget written;

  /**
   * Invariant: between the check of a path and its use, the guest adds no link to it. Calls that
   * could add one, by making or moving it, take this exclusively; all others share it.
   */
  private final ReentrantReadWriteLock names = new ReentrantReadWriteLock();

  /** Something to do with a path that has passed the guard. */
  interface Query<T> {
    T on(Path real) throws IOException, PosixException;
  }

  interface Action {
    void on(Path real) throws IOException, PosixException;
  }

  HostFiles(Host host, TemporaryFolder temporary, Budget written) {
    this.host = host;
    guard = new PathGuard(host.access(), temporary);
    this.written = written;
  }

  /** Opens a file or folder with {@link OpenFlags}, and returns its descriptor. */
  public int open(Path path, int flags, int mode) throws PosixException {
    int stream = STANDARD_STREAMS.indexOf(path);
    if (stream >= 0) {
      return host.descriptors().duplicate(stream);
    }
    PathGuard.Need need = OpenFlags.writes(flags) ? PathGuard.Need.WRITE : PathGuard.Need.READ;
    return host.descriptors()
        .add(query(path, need, OpenFlags.followsLinks(flags), real -> openReal(real, flags, mode)));
  }

  private Descriptor openReal(Path real, int flags, int mode) throws IOException, PosixException {
    BasicFileAttributes found = null;
    try {
      found =
          Files.readAttributes(
              real, BasicFileAttributes.class, links(OpenFlags.followsLinks(flags)));
    } catch (NoSuchFileException e) {
      if (!OpenFlags.has(flags, OpenFlags.CREATE) || !OpenFlags.writes(flags)) {
        throw e;
      }
      written.take(ENTRY_COST);
    }
    if (found != null && found.isDirectory() && !OpenFlags.writes(flags)) {
      return new OpenDirectory(real);
    }
    Set<OpenOption> options = OpenFlags.toOptions(flags);
    if (found == null) {
      FileChannel channel = FileChannel.open(real, options, FileStatus.creationAttributes(mode));
      try {
        return new OpenFile(
            real, channel, flags, Files.readAttributes(real, BasicFileAttributes.class), written);
      } catch (IOException e) {
        channel.close();
        throw e;
      }
    }
    FileChannel channel =
        found.isOther() && FileStatus.of(real).isPipe()
            ? openNamedPipe(real, options)
            : FileChannel.open(real, options);
    return new OpenFile(real, channel, flags, found, written);
  }

  /** This waits for the other end, and only the arrival of another end can stop it. */
  private FileChannel openNamedPipe(Path real, Set<OpenOption> options)
      throws IOException, PosixException {
    try {
      return host.helpers()
          .call(
              () -> {
                FileChannel channel = FileChannel.open(real, options);
                if (Thread.currentThread().isInterrupted()) {
                  channel.close();
                }
                return channel;
              });
    } catch (PosixException e) {
      if (e.errno() == Errno.ECANCELED) {
        FileChannel.open(real, StandardOpenOption.READ, StandardOpenOption.WRITE).close();
      }
      throw e;
    }
  }

  /** The names in a folder. */
  public List<Path> list(Path folder) throws PosixException {
    return query(
        folder,
        PathGuard.Need.READ,
        true,
        real -> {
          List<Path> entries = new ArrayList<>();
          OpenDirectory directory = new OpenDirectory(real);
          try {
            for (Path name = directory.next(); name != null; name = directory.next()) {
              entries.add(name);
            }
          } finally {
            directory.close();
          }
          return entries;
        });
  }

  public void createDirectory(Path path, int mode) throws PosixException {
    try {
      create(path, real -> Files.createDirectory(real, FileStatus.creationAttributes(mode)));
    } catch (PosixException e) {
      // Code that makes each folder of a path in turn must get past those above its grant.
      throw e.isRefusal() && host.metadata().exists(path) ? new PosixException(Errno.EEXIST) : e;
    }
  }

  /** Removes a name. */
  public void delete(Path path) throws PosixException {
    change(path, false, real -> Files.delete(movable(real)));
  }

  /** Removes a name only if it is, or only if it is not, that of a folder. */
  public void delete(Path path, boolean directory) throws PosixException {
    change(
        path,
        false,
        real -> {
          if (Files.readAttributes(real, BasicFileAttributes.class, NO_FOLLOW).isDirectory()
              != directory) {
            throw new PosixException(directory ? Errno.ENOTDIR : Errno.EISDIR);
          }
          Files.delete(movable(real));
        });
  }

  public void rename(Path from, Path to) throws PosixException {
    relink(
        from, to, (source, target) -> Files.move(source, target, StandardCopyOption.ATOMIC_MOVE));
  }

  /** A second name gives the same rights as the first, so both must be writable. */
  public void link(Path existing, Path added) throws PosixException {
    written.take(ENTRY_COST);
    relink(existing, added, (source, target) -> Files.createLink(target, source));
  }

  /** The target must be writable too, so that a link is no trap for whoever cleans up. */
  public void symbolicLink(Path target, Path link) throws PosixException {
    try (var _ = lock(names.writeLock())) {
      create(
          link,
          real -> {
            guard.resolve(real.resolveSibling(target), PathGuard.Need.WRITE, true);
            Files.createSymbolicLink(unanchored(real), target);
          });
    }
  }

  /** Fails with the denial that changing this name would meet. */
  public void checkChange(Path path) throws PosixException {
    change(path, false, _ -> {});
  }

  public Path readLink(Path link) throws PosixException {
    return query(link, PathGuard.Need.READ, false, Files::readSymbolicLink);
  }

  public Path realPath(Path path) throws PosixException {
    return query(path, PathGuard.Need.LOOK, true, Path::toRealPath);
  }

  /** The real path of as much as exists and may be seen, followed by the rest as it was given. */
  public Path canonicalPath(Path path) throws PosixException {
    Path absolute = host.workingDirectory().resolve(path);
    for (int kept = absolute.getNameCount(); kept > 0; kept--) {
      try {
        Path real =
            realPath(Objects.requireNonNull(absolute.getRoot()).resolve(absolute.subpath(0, kept)));
        int count = absolute.getNameCount();
        return kept == count ? real : real.resolve(absolute.subpath(kept, count)).normalize();
      } catch (PosixException e) {
        if (e.errno() != Errno.ENOENT && e.errno() != Errno.ENOTDIR && e.errno() != Errno.EACCES) {
          throw e;
        }
      }
    }
    return absolute.normalize();
  }

  private interface Relinking {
    void apply(Path source, Path target) throws IOException;
  }

  private void relink(Path from, Path to, Relinking how) throws PosixException {
    try (var _ = lock(names.writeLock())) {
      change(
          from,
          false,
          source -> {
            Path target = movable(guard.resolve(to, PathGuard.Need.WRITE, false));
            how.apply(
                movable(source),
                Files.isRegularFile(source, NO_FOLLOW) ? target : unanchored(target));
          });
    }
  }

  private Path movable(Path real) throws IOException, PosixException {
    if (guard.isFixed(real)) {
      throw new PosixException(Errno.EBUSY);
    }
    return real;
  }

  private Path unanchored(Path real) throws IOException, PosixException {
    if (guard.anchorsGrant(real)) {
      throw PosixException.refused(
          Errno.EACCES, "only a plain file may replace the path of a grant");
    }
    return real;
  }

  /** Adds a name, and charges for it. */
  void create(Path path, Action action) throws PosixException {
    change(
        path,
        false,
        real -> {
          if (!written.isUnlimited() && !Files.exists(real, NO_FOLLOW)) {
            written.take(ENTRY_COST);
          }
          action.on(real);
        });
  }

  void change(Path path, boolean follow, Action action) throws PosixException {
    query(
        path,
        PathGuard.Need.WRITE,
        follow,
        real -> {
          action.on(real);
          return real;
        });
  }

  <T> T query(Path path, PathGuard.Need need, boolean follow, Query<T> query)
      throws PosixException {
    try (var _ = lock(names.readLock())) {
      return query.on(guard.resolve(path, need, follow));
    } catch (IOException e) {
      throw PosixException.of(e);
    } catch (UnsupportedOperationException e) {
      throw new PosixException(Errno.ENOTSUP);
    } catch (IllegalArgumentException e) {
      throw new PosixException(Errno.EINVAL);
    }
  }

  static LinkOption[] links(boolean follow) {
    return follow ? FOLLOW : NO_FOLLOW;
  }

  private interface Held extends AutoCloseable {
    @Override
    void close();
  }

  /** A guest that may use every path has nothing to gain from a race. */
  private Held lock(Lock lock) {
    if (host.access().grants().all()) {
      return () -> {};
    }
    lock.lock();
    return lock::unlock;
  }
}
