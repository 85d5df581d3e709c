package dev.belljar.vm.host.file;

import dev.belljar.vm.host.grant.Budget;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and changes what the system records about files, within a guest's grants. */
public final class FileMetadata {
  // The modes of access(2).
  public static final int WRITABLE = 2;
  public static final int READABLE = 4;

  /** The most that an extended attribute, or the list of their names, can hold. */
  public static final int MAX_ATTRIBUTE_SIZE = 64 << 10;

  /** The user or group that stays as it is. */
  private static final int UNCHANGED = -1;

  private static final long UTIME_OMIT = (1 << 30) - 2;
  private static final String MOUNTS = "/proc/mounts";

  private final HostFiles files;
  private final PathGuard guard;
  private final Budget written;

  /** A change to what the system records about a file. */
  public sealed interface Change {}

  /** New permission bits. */
  public record Mode(int bits) implements Change {}

  /** A new owner and group, either of which may be -1 to keep it. */
  public record Owner(int user, int group) implements Change {}

  /** New times. One that is null stays as it is. */
  public record Times(@Nullable Instant accessed, Instant modified) implements Change {}

  FileMetadata(HostFiles files, PathGuard guard, Budget written) {
    this.files = files;
    this.guard = guard;
    this.written = written;
  }

  public FileStatus status(GuestPath path, boolean follow) throws PosixException {
    try (Place place = guard.resolve(path, Need.LOOK, follow)) {
      return place.status();
    }
  }

  boolean exists(GuestPath path) {
    try {
      status(path, true);
      return true;
    } catch (PosixException e) {
      return false;
    }
  }

  /** Succeeds if the file exists and allows all of the modes. */
  public void checkAccess(GuestPath path, int modes) throws PosixException {
    Need need =
        (modes & WRITABLE) != 0 ? Need.WRITE : (modes & READABLE) != 0 ? Need.READ : Need.LOOK;
    try (SystemDescriptor file = files.pin(path, need, true)) {
      Libc.FACCESSAT.call(GuestPath.WORKING_DIRECTORY, CString.ofDescriptor(file.fd()), modes, 0);
    }
  }

  public void change(GuestPath path, boolean follow, Change change) throws PosixException {
    try (SystemDescriptor file = files.pin(path, Need.WRITE, follow)) {
      apply(file, change);
    }
  }

  public void change(OpenFile file, Change change) throws PosixException {
    guard.require(file.realPath(), Need.WRITE);
    apply(file, change);
  }

  private void apply(SystemDescriptor file, Change change) throws PosixException {
    if (!guard.allowsAll()) checkHarmless(FileStatus.of(file.fd()), change);
    // This name leads to the very file that is held, even if that is a link.
    CString name = CString.ofDescriptor(file.fd());
    int anywhere = GuestPath.WORKING_DIRECTORY;
    if (change instanceof Mode mode)
      Libc.FCHMODAT.call(anywhere, name, files.permitted(mode.bits), 0);
    if (change instanceof Owner owner)
      Libc.FCHOWNAT.call(anywhere, name, owner.user, owner.group, 0);
    if (change instanceof Times(Instant accessed, Instant modified)) {
      long[] times = {
        accessed == null ? 0 : accessed.getEpochSecond(),
        accessed == null ? UTIME_OMIT : accessed.getNano(),
        modified.getEpochSecond(),
        modified.getNano()
      };
      Libc.UTIMENSAT.call(anywhere, name, times, 0);
    }
  }

  /**
   * Leave to write to a device or a pipe is not leave to change it, nor can a file be given away.
   */
  private static void checkHarmless(FileStatus status, Change change) throws PosixException {
    boolean givesAway =
        change instanceof Owner(int user, int group)
            && ((user != UNCHANGED && user != status.user())
                || (group != UNCHANGED && group != status.group()));
    if (givesAway || status.isOther()) throw new PosixException(Errno.EPERM);
  }

  public FileSystemStatus fileSystem(GuestPath path) throws PosixException {
    try (SystemDescriptor file = files.pin(path, Need.LOOK, true)) {
      return FileSystemStatus.of(file);
    }
  }

  /**
   * The device, folder, type and options of each mounted file system, a byte to a character. A
   * guest that may not read the table sees one file system that holds everything, with options that
   * keep its library from probing the root, which it may not open.
   */
  public List<List<String>> mounts() {
    try {
      guard.require(MOUNTS, Need.READ);
      return Files.readAllLines(Path.of(MOUNTS), StandardCharsets.ISO_8859_1).stream()
          .map(
              line ->
                  Arrays.stream(line.split(" ", -1))
                      .map(field -> field.replace("\\040", " "))
                      .toList())
          .filter(fields -> fields.size() >= 4)
          .toList();
    } catch (PosixException | IOException e) {
      return List.of(List.of("root", "/", "unknown", "rw,nouser_xattr"));
    }
  }

  // Extended attributes. Each query returns the size of its answer, and an empty array only asks.

  public int listAttributes(OpenFile file, byte[] names) throws PosixException {
    return (int) Libc.FLISTXATTR.call(file.fd(), names, names.length);
  }

  public int readAttribute(OpenFile file, CString name, byte[] value) throws PosixException {
    return (int) Libc.FGETXATTR.call(file.fd(), ordinary(name), value, value.length);
  }

  public void setAttribute(OpenFile file, CString name, byte[] value) throws PosixException {
    guard.require(file.realPath(), Need.WRITE);
    written.take(FileLimits.ENTRY_COST + value.length);
    Libc.FSETXATTR.call(file.fd(), ordinary(name), value, value.length, 0);
  }

  public void removeAttribute(OpenFile file, CString name) throws PosixException {
    guard.require(file.realPath(), Need.WRITE);
    Libc.FREMOVEXATTR.call(file.fd(), ordinary(name));
  }

  /** The other namespaces hold rights: capabilities, access lists and security labels. */
  private CString ordinary(CString name) throws PosixException {
    if (guard.allowsAll() || name.raw().startsWith("user.")) return name;
    throw new PosixException(Errno.ENOTSUP);
  }
}
