package dev.belljar.vm.host;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What {@code stat} says of a file. */
public record FileStatus(
    int mode,
    long inode,
    long device,
    long specialDevice,
    int links,
    int user,
    int group,
    long size,
    Instant accessed,
    Instant modified,
    Instant changed,
    Instant created) {

  public static final boolean HOST_IS_UNIX = File.separatorChar == '/';

  private static final int TYPE_MASK = 0170000;
  static final int PIPE = 0010000;
  private static final int DIRECTORY = 0040000;
  static final int REGULAR = 0100000;
  private static final int LINK = 0120000;
  private static final String UNIX_FIELDS =
      "unix:mode,ino,dev,rdev,nlink,uid,gid,size,lastAccessTime,lastModifiedTime,ctime,creationTime";

  static FileStatus of(Path path, LinkOption... options) throws IOException {
    if (!HOST_IS_UNIX) {
      return approximate(path, Files.readAttributes(path, BasicFileAttributes.class, options));
    }
    Map<String, Object> fields = Files.readAttributes(path, UNIX_FIELDS, options);
    return new FileStatus(
        (int) number(fields, "mode"),
        number(fields, "ino"),
        number(fields, "dev"),
        number(fields, "rdev"),
        (int) number(fields, "nlink"),
        (int) number(fields, "uid"),
        (int) number(fields, "gid"),
        number(fields, "size"),
        time(fields, "lastAccessTime"),
        time(fields, "lastModifiedTime"),
        time(fields, "ctime"),
        time(fields, "creationTime"));
  }

  /** For something that has no name to ask by. Only its type and identity are known. */
  static FileStatus unnamed(int type, int identity) {
    Instant never = Instant.EPOCH;
    return new FileStatus(type | 0600, identity, 0, 0, 0, 0, 0, 0, never, never, never, never);
  }

  private static FileStatus approximate(Path path, BasicFileAttributes basic) {
    int type = basic.isDirectory() ? DIRECTORY : basic.isSymbolicLink() ? LINK : REGULAR;
    Instant modified = basic.lastModifiedTime().toInstant();
    return new FileStatus(
        type | (Files.isWritable(path) ? 0755 : 0555),
        path.hashCode(),
        0,
        0,
        1,
        0,
        0,
        basic.size(),
        basic.lastAccessTime().toInstant(),
        modified,
        modified,
        basic.creationTime().toInstant());
  }

  private static long number(Map<String, Object> fields, String name) {
    return ((Number) Objects.requireNonNull(fields.get(name))).longValue();
  }

  private static Instant time(Map<String, Object> fields, String name) {
    return ((FileTime) Objects.requireNonNull(fields.get(name))).toInstant();
  }

  /** The attributes that create a file with the given permission bits, less the host's umask. */
  public static FileAttribute<?>[] creationAttributes(int mode) {
    if (!HOST_IS_UNIX) {
      return new FileAttribute<?>[0];
    }
    Set<PosixFilePermission> permissions = EnumSet.noneOf(PosixFilePermission.class);
    int bit = 0400;
    for (PosixFilePermission permission : PosixFilePermission.values()) {
      if ((mode & bit) != 0) {
        permissions.add(permission);
      }
      bit >>= 1;
    }
    return new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)};
  }

  public boolean isDirectory() {
    return (mode & TYPE_MASK) == DIRECTORY;
  }

  public boolean isRegular() {
    return (mode & TYPE_MASK) == REGULAR;
  }

  boolean isPipe() {
    return (mode & TYPE_MASK) == PIPE;
  }

  boolean isSameFile(FileStatus other) {
    return inode == other.inode && device == other.device;
  }

  FileStatus withSize(long newSize) {
    return new FileStatus(
        mode,
        inode,
        device,
        specialDevice,
        links,
        user,
        group,
        newSize,
        accessed,
        modified,
        changed,
        created);
  }
}
