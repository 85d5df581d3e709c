package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;

/** What {@code statx} says of a file. */
public final class FileStatus {
  /** The times of a file, each with its offset in the structure. */
  public enum Time {
    ACCESSED(64),
    CREATED(80),
    CHANGED(96),
    MODIFIED(112);

    private final int offset;

    Time(int offset) {
      this.offset = offset;
    }
  }

  private static final int TYPE_MASK = 0170000;
  private static final int PIPE = 0010000;
  private static final int DIRECTORY = 0040000;
  private static final int BLOCK_DEVICE = 0060000;
  private static final int REGULAR = 0100000;
  private static final int LINK = 0120000;

  private static final int AT_EMPTY_PATH = 0x1000;
  private static final int ALL_FIELDS = 0xfff;
  private static final int HAS_CREATION_TIME = 0x800;

  // Offsets into the structure.
  private static final int FIELDS = 0;
  private static final int LINKS = 16;
  private static final int USER = 20;
  private static final int GROUP = 24;
  private static final int MODE = 28;
  private static final int INODE = 32;
  private static final int SIZE = 40;
  private static final int SPECIAL_DEVICE = 128;
  private static final int DEVICE = 136;

  private final ByteBuffer struct = Libc.struct(256);

  private FileStatus() {}

  public static FileStatus of(int folder, CString name, int flags) throws PosixException {
    FileStatus status = new FileStatus();
    Libc.STATX.call(folder, name, flags, ALL_FIELDS, status.struct);
    return status;
  }

  /** The status of a path of the embedder's. No grant is checked. */
  public static FileStatus of(Path file, boolean followsLinks) throws PosixException {
    return of(
        GuestPath.WORKING_DIRECTORY,
        CString.of(file),
        followsLinks ? 0 : Place.AT_SYMLINK_NOFOLLOW);
  }

  public static FileStatus of(int fd) throws PosixException {
    return of(fd, CString.EMPTY, AT_EMPTY_PATH);
  }

  /** To a guest, a stream of the embedder's is a pipe. */
  public static FileStatus of(Descriptor descriptor) throws PosixException {
    OpenFile file = descriptor.asOrNull(OpenFile.class);
    if (file != null) return of(file.fd());
    FileStatus status = new FileStatus();
    status.struct.putChar(MODE, (char) (PIPE | 0600)).putLong(INODE, descriptor.hashCode());
    return status;
  }

  public int mode() {
    return struct.getChar(MODE);
  }

  public long inode() {
    return struct.getLong(INODE);
  }

  public long device() {
    return deviceAt(DEVICE);
  }

  public long specialDevice() {
    return deviceAt(SPECIAL_DEVICE);
  }

  public int links() {
    return struct.getInt(LINKS);
  }

  public int user() {
    return struct.getInt(USER);
  }

  public int group() {
    return struct.getInt(GROUP);
  }

  public long size() {
    return struct.getLong(SIZE);
  }

  /** Some file systems can hold a time that no {@link Instant} can. */
  public Instant time(Time time) {
    long seconds = struct.getLong(time.offset);
    return Instant.ofEpochSecond(
        Math.clamp(seconds, Instant.MIN.getEpochSecond(), Instant.MAX.getEpochSecond()),
        struct.getInt(time.offset + Long.BYTES));
  }

  public boolean hasCreationTime() {
    return (struct.getInt(FIELDS) & HAS_CREATION_TIME) != 0;
  }

  public boolean isDirectory() {
    return (mode() & TYPE_MASK) == DIRECTORY;
  }

  public boolean isRegular() {
    return (mode() & TYPE_MASK) == REGULAR;
  }

  boolean isLink() {
    return (mode() & TYPE_MASK) == LINK;
  }

  boolean isBlockDevice() {
    return (mode() & TYPE_MASK) == BLOCK_DEVICE;
  }

  /** Whether the file is a device, a pipe or a socket. */
  public boolean isOther() {
    return !isRegular() && !isDirectory() && !isLink();
  }

  /** Packs a major and a minor number as {@code makedev} does. */
  private long deviceAt(int offset) {
    long major = Integer.toUnsignedLong(struct.getInt(offset));
    long minor = Integer.toUnsignedLong(struct.getInt(offset + Integer.BYTES));
    return (major & ~0xfff) << 32 | (major & 0xfff) << 8 | (minor & ~0xff) << 12 | (minor & 0xff);
  }
}
