package dev.belljar.vm.host;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and changes what the system records about files, within a guest's grants. */
public final class FileMetadata {
  // The modes of access(2).
  public static final int EXECUTABLE = 1;
  public static final int WRITABLE = 2;
  public static final int READABLE = 4;

  // The bits of a file's kind, as java.io has them.
  private static final int EXISTS = 1;
  private static final int REGULAR = 2;
  private static final int DIRECTORY = 4;

  /** The user or group that stays as it is. */
  private static final int UNCHANGED = -1;

  private final Host host;
  private final HostFiles files;

  /** What {@code java.io.File} can ask. */
  public enum Measure {
    KIND,
    MODIFIED,
    LENGTH,
    TOTAL_SPACE,
    FREE_SPACE,
    USABLE_SPACE
  }

  /** The size of a file system, in bytes. */
  public record Space(long blockSize, long total, long free, long usable) {}

  FileMetadata(Host host, HostFiles files) {
    this.host = host;
    this.files = files;
  }

  public FileStatus status(Path path, boolean follow) throws PosixException {
    return files.query(
        path, PathGuard.Need.LOOK, follow, real -> FileStatus.of(real, HostFiles.links(follow)));
  }

  public FileStatus status(Descriptor descriptor) throws PosixException {
    if (descriptor instanceof OpenDirectory directory) {
      return status(directory.path(), true);
    }
    if (!(descriptor instanceof OpenFile file)) {
      return FileStatus.unnamed(FileStatus.PIPE, descriptor.hashCode());
    }
    FileStatus last = file.lastStatus;
    try {
      FileStatus named = status(file.path(), true);
      if (last == null || last.isSameFile(named)) {
        file.lastStatus = named;
        return named;
      }
    } catch (PosixException _) {
      // The file was moved or removed while open.
    }
    return (last != null
            ? last
            : FileStatus.unnamed(FileStatus.REGULAR, file.identity().hashCode()))
        .withSize(file.size());
  }

  /** Cheaper than a full status, and never fails: a file that is missing or hidden gets zero. */
  public long measure(Path path, Measure measure) {
    try {
      return files.query(path, PathGuard.Need.LOOK, true, real -> measure(real.toFile(), measure));
    } catch (PosixException e) {
      return 0;
    }
  }

  private static long measure(File file, Measure measure) {
    return switch (measure) {
      case KIND ->
          file.isFile()
              ? EXISTS | REGULAR
              : !file.exists() ? 0 : file.isDirectory() ? EXISTS | DIRECTORY : EXISTS;
      case MODIFIED -> file.lastModified();
      case LENGTH -> file.length();
      case TOTAL_SPACE -> file.getTotalSpace();
      case FREE_SPACE -> file.getFreeSpace();
      case USABLE_SPACE -> file.getUsableSpace();
    };
  }

  boolean exists(Path path) {
    return measure(path, Measure.KIND) != 0;
  }

  /** Succeeds if the file exists and allows all of the modes. */
  public void checkAccess(Path path, int modes) throws PosixException {
    PathGuard.Need need =
        (modes & WRITABLE) != 0
            ? PathGuard.Need.WRITE
            : (modes & READABLE) != 0 ? PathGuard.Need.READ : PathGuard.Need.LOOK;
    boolean allowed =
        files.query(
            path,
            need,
            true,
            real -> {
              real.getFileSystem().provider().checkAccess(real);
              return ((modes & READABLE) == 0 || Files.isReadable(real))
                  && ((modes & WRITABLE) == 0 || Files.isWritable(real))
                  && ((modes & EXECUTABLE) == 0 || Files.isExecutable(real));
            });
    if (!allowed) {
      throw new PosixException(Errno.EACCES);
    }
  }

  /** A guest under grants cannot make a program that runs as its owner. */
  public void setMode(Path path, int mode, boolean follow) throws PosixException {
    int allowed = mode & (host.access().grants().all() ? 07777 : 01777);
    alter(
        path,
        follow,
        real -> Files.setAttribute(real, "unix:mode", allowed, HostFiles.links(follow)));
  }

  /** A guest under grants cannot give a file away. */
  public void setOwner(Path path, int user, int group, boolean follow) throws PosixException {
    alter(
        path,
        follow,
        real -> {
          FileStatus status = FileStatus.of(real, HostFiles.links(follow));
          setId(real, "unix:uid", status.user(), user, follow);
          setId(real, "unix:gid", status.group(), group, follow);
        });
  }

  private void setId(Path real, String attribute, int old, int id, boolean follow)
      throws IOException, PosixException {
    if (id == UNCHANGED || id == old) {
      return;
    }
    if (!host.access().grants().all()) {
      throw new PosixException(Errno.EPERM);
    }
    Files.setAttribute(real, attribute, id, HostFiles.links(follow));
  }

  /** A null time stays as it is. */
  public void setTimes(Path path, @Nullable FileTime accessed, FileTime modified, boolean follow)
      throws PosixException {
    alter(
        path,
        follow,
        real ->
            Files.getFileAttributeView(real, BasicFileAttributeView.class, HostFiles.links(follow))
                .setTimes(modified, accessed, null));
  }

  public Space space(Path path) throws PosixException {
    return files.query(
        path,
        PathGuard.Need.LOOK,
        true,
        real -> {
          FileStore store = Files.getFileStore(real);
          return new Space(
              store.getBlockSize(),
              store.getTotalSpace(),
              store.getUnallocatedSpace(),
              store.getUsableSpace());
        });
  }

  /**
   * The device, folder, type and options of each mounted file system, a byte to a character. A
   * guest that may not read the table sees one file system that holds everything, with options that
   * keep its library from probing the root, which it may not open.
   */
  public List<List<String>> mounts() {
    try {
      return files
          .query(
              Path.of("/proc/mounts"),
              PathGuard.Need.READ,
              true,
              real -> Files.readAllLines(real, StandardCharsets.ISO_8859_1))
          .stream()
          .map(
              line ->
                  Arrays.stream(line.split(" ", -1))
                      .map(field -> field.replace("\\040", " "))
                      .toList())
          .filter(fields -> fields.size() >= 4)
          .toList();
    } catch (PosixException e) {
      return List.of(List.of("root", "/", "unknown", "rw,nouser_xattr"));
    }
  }

  // Extended attributes. Only the "user." namespace is within reach, and the names here omit it.

  public List<String> attributeNames(Path path) throws PosixException {
    return files.query(path, PathGuard.Need.READ, true, real -> attributes(real).list());
  }

  public byte[] attribute(Path path, String name) throws PosixException {
    return files.query(
        path,
        PathGuard.Need.READ,
        true,
        real -> {
          ByteBuffer value = ByteBuffer.allocate(attributes(real).size(name));
          attributes(real).read(name, value);
          return value.array();
        });
  }

  public void setAttribute(Path path, String name, byte[] value) throws PosixException {
    alter(path, true, real -> attributes(real).write(name, ByteBuffer.wrap(value)));
  }

  public void removeAttribute(Path path, String name) throws PosixException {
    alter(path, true, real -> attributes(real).delete(name));
  }

  private static UserDefinedFileAttributeView attributes(Path real) throws PosixException {
    var view = Files.getFileAttributeView(real, UserDefinedFileAttributeView.class);
    if (view == null) {
      throw new PosixException(Errno.ENOTSUP);
    }
    return view;
  }

  /** Leave to write to a device or a pipe is not leave to change it. */
  private void alter(Path path, boolean follow, HostFiles.Action action) throws PosixException {
    files.change(
        path,
        follow,
        real -> {
          if (!host.access().grants().all()
              && Files.readAttributes(real, BasicFileAttributes.class, HostFiles.links(follow))
                  .isOther()) {
            throw new PosixException(Errno.EPERM);
          }
          action.on(real);
        });
  }
}
