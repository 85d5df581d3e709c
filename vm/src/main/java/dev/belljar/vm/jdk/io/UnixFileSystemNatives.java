package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.FileMetadata;
import dev.belljar.vm.host.FileMetadata.Measure;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.OpenFlags;
import dev.belljar.vm.host.PathBytes;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** The natives behind {@code java.io.File}. Most report any failure, a denial too, as false. */
@NativesOf("java/io/UnixFileSystem")
final class UnixFileSystemNatives {
  private static final int SPACE_TOTAL = 0;
  private static final int SPACE_FREE = 1;
  private static final int NAME_MAX = 255;

  private interface Attempt {
    void on(Host host, Path path) throws PosixException;
  }

  private UnixFileSystemNatives() {}

  @Native
  static String canonicalize0(GuestThread thread, Handle self, String path) {
    try (var _ = thread.blocking()) {
      return thread.isolate().host().files().canonicalPath(PathBytes.toPath(path)).toString();
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static int getBooleanAttributes0(GuestThread thread, Handle self, Handle file) {
    return (int) measure(thread, file, Measure.KIND);
  }

  @Native
  static long getLastModifiedTime0(GuestThread thread, Handle self, Handle file) {
    return measure(thread, file, Measure.MODIFIED);
  }

  @Native
  static long getLength0(GuestThread thread, Handle self, Handle file) {
    return measure(thread, file, Measure.LENGTH);
  }

  @Native
  static long getSpace0(GuestThread thread, Handle self, Handle file, int kind) {
    Measure space =
        kind == SPACE_TOTAL
            ? Measure.TOTAL_SPACE
            : kind == SPACE_FREE ? Measure.FREE_SPACE : Measure.USABLE_SPACE;
    return measure(thread, file, space);
  }

  /** Java has no way to ask a file system, so this is the limit that nearly all of them have. */
  @Native
  static long getNameMax0() {
    return NAME_MAX;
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
          host.metadata().setMode(path, enable ? mode | bits : mode & ~bits, true);
        });
  }

  @Native
  static boolean setReadOnly0(GuestThread thread, Handle self, Handle file) {
    return setPermission0(thread, self, file, FileMetadata.WRITABLE, false, false);
  }

  @Native
  static boolean setLastModifiedTime0(GuestThread thread, Handle self, Handle file, long millis) {
    return succeeds(
        thread,
        file,
        (host, path) -> host.metadata().setTimes(path, null, FileTime.fromMillis(millis), true));
  }

  @Native
  static boolean createFileExclusively0(GuestThread thread, Handle self, String name) {
    Host host = thread.isolate().host();
    try (var _ = thread.blocking()) {
      if (name.isEmpty()) {
        throw new PosixException(Errno.ENOENT);
      }
      int flags = OpenFlags.READ_WRITE | OpenFlags.CREATE | OpenFlags.EXCLUSIVE;
      host.descriptors().close(host.files().open(PathBytes.toPath(name), flags, 0666));
      return true;
    } catch (PosixException e) {
      if (e.errno() == Errno.EEXIST) {
        return false;
      }
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static boolean delete0(GuestThread thread, Handle self, Handle file) {
    return succeeds(thread, file, (host, path) -> host.files().delete(path));
  }

  @Native
  static boolean createDirectory0(GuestThread thread, Handle self, Handle file) {
    return succeeds(thread, file, (host, path) -> host.files().createDirectory(path, 0777));
  }

  @Native
  static boolean rename0(GuestThread thread, Handle self, Handle from, Handle to) {
    Path target = pathOf(thread, to);
    return succeeds(thread, from, (host, path) -> host.files().rename(path, target));
  }

  @Native
  static String @Nullable [] list0(GuestThread thread, Handle self, Handle file) {
    Path path = pathOf(thread, file);
    try (var _ = thread.blocking()) {
      return thread.isolate().host().files().list(path).stream()
          .map(Path::toString)
          .toArray(String[]::new);
    } catch (PosixException e) {
      return null;
    }
  }

  private static long measure(GuestThread thread, Handle file, Measure measure) {
    Path path = pathOf(thread, file);
    try (var _ = thread.blocking()) {
      return thread.isolate().host().metadata().measure(path, measure);
    }
  }

  private static boolean succeeds(GuestThread thread, Handle file, Attempt attempt) {
    Path path = pathOf(thread, file);
    try (var _ = thread.blocking()) {
      attempt.on(thread.isolate().host(), path);
      return true;
    } catch (PosixException e) {
      return false;
    }
  }

  private static Path pathOf(GuestThread thread, Handle file) {
    Handle path = thread.handle((int) file.get(thread.jdkClass("java/io/File").field("path")));
    return PathBytes.toPath(path.string());
  }
}
