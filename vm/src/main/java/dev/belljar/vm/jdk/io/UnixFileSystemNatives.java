package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.file.FileMetadata;
import dev.belljar.vm.host.file.FileStatus;
import dev.belljar.vm.host.file.FileSystemStatus;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The natives behind {@code java.io.File}. Most report any failure, a denial too, as false. */
@NativesOf("java/io/UnixFileSystem")
final class UnixFileSystemNatives {
  // The bits of a file's kind.
  private static final int EXISTS = 1;
  private static final int REGULAR = 2;
  private static final int DIRECTORY = 4;

  private static final int SPACE_TOTAL = 0;
  private static final int SPACE_FREE = 1;
  private static final int USUAL_NAME_MAX = 255;

  private interface Query {
    long on(Host host, GuestPath path) throws PosixException;
  }

  private interface Action {
    void on(Host host, GuestPath path) throws PosixException;
  }

  private UnixFileSystemNatives() {}

  @Native
  static String canonicalize0(GuestThread thread, Handle self, Handle name) {
    CString path = Transfers.name(thread, name);
    try (var _ = thread.blocking()) {
      return thread.isolate().host().files().canonicalPath(path).toString();
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static int getBooleanAttributes0(GuestThread thread, Handle self, Handle file) {
    return (int)
        query(
            thread,
            file,
            (host, path) -> {
              FileStatus status = host.metadata().status(path, true);
              return EXISTS
                  | (status.isRegular() ? REGULAR : 0)
                  | (status.isDirectory() ? DIRECTORY : 0);
            });
  }

  @Native
  static long getLastModifiedTime0(GuestThread thread, Handle self, Handle file) {
    return query(
        thread,
        file,
        (host, path) -> {
          Instant real = host.metadata().status(path, true).time(FileStatus.Time.MODIFIED);
          Instant seen = thread.isolate().dateOfFile(real);
          return seen.getEpochSecond() * 1000 + seen.getNano() / 1_000_000;
        });
  }

  @Native
  static long getLength0(GuestThread thread, Handle self, Handle file) {
    return query(thread, file, (host, path) -> host.metadata().status(path, true).size());
  }

  @Native
  static long getSpace0(GuestThread thread, Handle self, Handle file, int kind) {
    return query(
        thread,
        file,
        (host, path) -> {
          FileSystemStatus system = host.metadata().fileSystem(path);
          return system.blockSize()
              * (kind == SPACE_TOTAL
                  ? system.total()
                  : kind == SPACE_FREE ? system.free() : system.usable());
        });
  }

  @Native
  static long getNameMax0(GuestThread thread, Handle self, Handle name) {
    if (name.isNull()) return USUAL_NAME_MAX;
    GuestPath path = GuestPath.of(Transfers.name(thread, name));
    try (var _ = thread.blocking()) {
      return thread.isolate().host().metadata().fileSystem(path).maxNameLength();
    } catch (PosixException e) {
      return USUAL_NAME_MAX;
    }
  }

  @Native
  static boolean checkAccess0(GuestThread thread, Handle self, Handle file, int modes) {
    return succeeds(thread, file, (host, path) -> host.metadata().checkAccess(path, modes));
  }

  @Native
  static boolean setPermission0(
      GuestThread thread, Handle self, Handle file, int access, boolean enable, boolean ownerOnly) {
    int bits = access * (ownerOnly ? 0100 : 0111);
    return succeeds(
        thread,
        file,
        (host, path) -> {
          int mode = host.metadata().status(path, true).mode();
          host.metadata()
              .change(path, true, new FileMetadata.Mode(enable ? mode | bits : mode & ~bits));
        });
  }

  @Native
  static boolean setReadOnly0(GuestThread thread, Handle self, Handle file) {
    return setPermission0(thread, self, file, FileMetadata.WRITABLE, false, false);
  }

  @Native
  static boolean setLastModifiedTime0(GuestThread thread, Handle self, Handle file, long millis) {
    var times = new FileMetadata.Times(null, Instant.ofEpochMilli(millis));
    return succeeds(thread, file, (host, path) -> host.metadata().change(path, true, times));
  }

  @Native
  static boolean createFileExclusively0(GuestThread thread, Handle self, Handle name) {
    Host host = thread.isolate().host();
    GuestPath path = GuestPath.of(Transfers.name(thread, name));
    if (path.path().raw().equals("/")) return false;
    try (var _ = thread.blocking()) {
      int flags = OpenFlags.READ_WRITE | OpenFlags.CREATE | OpenFlags.EXCLUSIVE;
      host.descriptors().close(host.files().open(path, flags, 0666));
      return true;
    } catch (PosixException e) {
      if (e.errno() == Errno.EEXIST) return false;
      throw Transfers.ioException(thread, e);
    }
  }

  /** As C's {@code remove}. */
  @Native
  static boolean delete0(GuestThread thread, Handle self, Handle file) {
    return succeeds(thread, file, (host, path) -> host.files().delete(path, false))
        || succeeds(thread, file, (host, path) -> host.files().delete(path, true));
  }

  @Native
  static boolean createDirectory0(GuestThread thread, Handle self, Handle file) {
    return succeeds(thread, file, (host, path) -> host.files().createDirectory(path, 0777));
  }

  @Native
  static boolean rename0(GuestThread thread, Handle self, Handle from, Handle to) {
    GuestPath target = pathOf(thread, to);
    return succeeds(thread, from, (host, path) -> host.files().rename(path, target));
  }

  @Native
  static String @Nullable [] list0(GuestThread thread, Handle self, Handle file) {
    GuestPath path = pathOf(thread, file);
    try (var _ = thread.blocking()) {
      String[] names =
          thread.isolate().host().files().list(path).stream()
              .map(CString::toString)
              .toArray(String[]::new);
      if (thread.isolate().isDeterministic()) Arrays.sort(names);
      return names;
    } catch (PosixException e) {
      return null;
    }
  }

  /** A file that is missing or hidden gets zero. */
  private static long query(GuestThread thread, Handle file, Query query) {
    GuestPath path = pathOf(thread, file);
    try (var _ = thread.blocking()) {
      return query.on(thread.isolate().host(), path);
    } catch (PosixException e) {
      return 0;
    }
  }

  private static boolean succeeds(GuestThread thread, Handle file, Action action) {
    Query asQuery =
        (host, path) -> {
          action.on(host, path);
          return 1;
        };
    return query(thread, file, asQuery) != 0;
  }

  private static GuestPath pathOf(GuestThread thread, Handle file) {
    Handle path = thread.handle((int) file.get(thread.jdkClass("java/io/File").field("path")));
    return GuestPath.of(Transfers.name(thread, path));
  }
}
