package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open file, folder, device or named pipe. */
public sealed class OpenFile extends SystemDescriptor permits StandardStream {
  private static final int SEEK_SET = 0;
  private static final int SEEK_CUR = 1;
  private static final int F_GETFL = 3;
  private static final int BLKGETSIZE64 = 0x80081272;

  // These locks belong to the open file and not to the process, so they hold between isolates.
  private static final int F_OFD_SETLK = 37;
  private static final int F_OFD_SETLKW = 38;
  private static final short F_RDLCK = 0;
  private static final short F_WRLCK = 1;
  private static final short F_UNLCK = 2;

  private record Range(long position, long size) {}

  private final @Nullable String realPath;
  private final FileStatus opened;
  private final FileLimits limits;
  private final Set<Range> locks = new HashSet<>();
  private @Nullable FolderReader entries;
  private @Nullable Deque<CString> sortedEntries;

  /** Whether the position has been set, and so may lie far past the end. */
  private volatile boolean hasSought;

  OpenFile(int fd, BlockingCalls calls, @Nullable String realPath, FileLimits limits)
      throws PosixException {
    super(fd, calls);
    this.realPath = realPath;
    this.opened = FileStatus.of(fd);
    this.limits = limits;
  }

  /** The {@link Place#real} path that it was opened by, or null if it was inherited. */
  public @Nullable String realPath() {
    return realPath;
  }

  /** See {@link OpenFlags}. */
  public int flags() {
    return (int) Libc.FCNTL.callSurely(fd(), F_GETFL);
  }

  @Override
  public boolean isRegularFile() {
    return opened.isRegular();
  }

  public boolean isDirectory() {
    return opened.isDirectory();
  }

  @Override
  public int write(long pointer, int length, long position) throws PosixException {
    charge(position, length);
    return super.write(pointer, length, position);
  }

  @Override
  public long write(long[] vectors) throws PosixException {
    long length = 0;
    for (int i = 1; i < vectors.length; i += 2) length += vectors[i];
    charge(CURRENT, length);
    return super.write(vectors);
  }

  /** A hole counts too: not every file system has sparse files. */
  private void charge(long position, long length) throws PosixException {
    if (!isRegularFile() || limits.written().isUnlimited()) return;
    if (position != CURRENT || hasSought) {
      long start = position == CURRENT ? position() : Math.max(position, 0);
      limits.written().take(Math.max(0, start - size()));
    }
    if (realPath != null) limits.written().take(length);
  }

  public long position() throws PosixException {
    return Libc.LSEEK.call(fd(), 0, SEEK_CUR);
  }

  public void seek(long position) throws PosixException {
    hasSought = true;
    Libc.LSEEK.call(fd(), position, SEEK_SET);
  }

  public long size() throws PosixException {
    if (!opened.isBlockDevice()) return FileStatus.of(fd()).size();
    long[] size = new long[1];
    Libc.IOCTL.call(fd(), Integer.toUnsignedLong(BLKGETSIZE64), size);
    return size[0];
  }

  /** Cuts or extends the file, and leaves the position alone. */
  public void setSize(long size) throws PosixException {
    if (size > 0) charge(size, 0);
    Libc.FTRUNCATE.call(fd(), size);
  }

  @Override
  public long available() throws PosixException {
    try {
      if (opened.isOther()) return super.available();
    } catch (PosixException _) {
      // A device that cannot tell may still have a size.
    }
    return Math.max(0, size() - position());
  }

  /** Waits until what was written has reached the device. */
  public void force(boolean withMetadata) throws PosixException {
    (withMetadata ? Libc.FSYNC : Libc.FDATASYNC).call(fd());
  }

  /** The name of a folder's next entry, or null after the last. */
  public synchronized @Nullable CString nextEntry() throws PosixException {
    if (entries == null) entries = new FolderReader(this);
    return entries.next();
  }

  /** As {@link #nextEntry}, in an order that is the same on every file system. */
  public synchronized @Nullable CString nextEntryByName(BlockingCalls calls) throws PosixException {
    if (sortedEntries == null) {
      var names = new FolderReader(this).rest(calls);
      names.sort(Comparator.comparing(CString::raw));
      sortedEntries = new ArrayDeque<>(names);
    }
    return sortedEntries.poll();
  }

  public static boolean isRandomDevice(Descriptor descriptor) {
    String path = descriptor instanceof OpenFile file ? file.realPath() : null;
    return "/dev/urandom".equals(path) || "/dev/random".equals(path);
  }

  /** Returns false if another holds a lock in the way, and the caller does not wait. */
  public boolean lock(long position, long size, boolean shared, boolean waits)
      throws PosixException {
    limits.locks().take();
    boolean isNew = false;
    try {
      setLock(waits ? F_OFD_SETLKW : F_OFD_SETLK, shared ? F_RDLCK : F_WRLCK, position, size);
      synchronized (this) {
        isNew = locks.add(new Range(position, size));
      }
      return true;
    } catch (PosixException e) {
      if (e.errno() == Errno.EAGAIN || e.errno() == Errno.EACCES) return false;
      throw e;
    } finally {
      if (!isNew) limits.locks().giveBack(1);
    }
  }

  /** Only whole locks go. Holes in one would each cost the kernel a record. */
  public synchronized void unlock(long position, long size) throws PosixException {
    if (!locks.remove(new Range(position, size))) return;
    limits.locks().giveBack(1);
    Libc.FCNTL.call(fd(), F_OFD_SETLK, flock(F_UNLCK, position, size));
  }

  private void setLock(int command, short type, long position, long size) throws PosixException {
    call(Libc.FCNTL, fd(), command, flock(type, position, size));
  }

  /** To the system, a length of zero reaches past any end. */
  private static ByteBuffer flock(short type, long position, long size) {
    return Libc.struct(32)
        .putShort(0, type)
        .putLong(8, position)
        .putLong(16, size == Long.MAX_VALUE ? 0 : size);
  }

  /** A mapping keeps the file open in the system, and would keep its locks too. */
  @Override
  protected void dispose() throws PosixException {
    if (!locks.isEmpty()) Libc.FCNTL.callQuietly(fd(), F_OFD_SETLK, flock(F_UNLCK, 0, 0));
    limits.locks().giveBack(locks.size());
    super.dispose();
  }
}
