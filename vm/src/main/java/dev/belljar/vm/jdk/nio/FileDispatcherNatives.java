package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.file.FileStatus;
import dev.belljar.vm.host.file.FileSystemStatus;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** What only a file channel does: position, size, locks and transfers. */
@NativesOf({
  "sun/nio/ch/UnixFileDispatcherImpl",
  "sun/nio/ch/FileDispatcherImpl",
  "sun/nio/ch/FileKey"
})
final class FileDispatcherNatives {
  // The results of lock0.
  private static final int NO_LOCK = -1;
  private static final int LOCKED = 0;
  private static final int INTERRUPTED = 2;

  private FileDispatcherNatives() {}

  /** A negative position only asks for the present one. */
  @Native
  static long seek0(GuestThread thread, Handle fd, long position) {
    return Transfers.onFile(
        thread,
        fd.getInt("fd"),
        file -> {
          if (position < 0) return file.position();
          file.seek(position);
          return position;
        });
  }

  @Native
  static long size0(GuestThread thread, Handle fd) {
    return Transfers.size(thread, fd.getInt("fd"));
  }

  @Native
  static int truncate0(GuestThread thread, Handle fd, long size) {
    Transfers.withFile(thread, fd.getInt("fd"), file -> file.setSize(size));
    return 0;
  }

  @Native(descriptor = "(Ljava/io/FileDescriptor;Z)I")
  static int force0(GuestThread thread, Handle fd, boolean withMetadata) {
    Transfers.withFile(thread, fd.getInt("fd"), file -> file.force(withMetadata));
    return 0;
  }

  @Native
  static int available0(GuestThread thread, Handle fd) {
    return Transfers.available(thread, fd.getInt("fd"));
  }

  @Native
  static boolean isOther0(GuestThread thread, Handle fd) {
    return statusOf(thread, fd).isOther();
  }

  @Native
  static int lock0(
      GuestThread thread, Handle fd, boolean blocking, long position, long size, boolean shared) {
    return (int)
        Transfers.onFile(
            thread,
            fd.getInt("fd"),
            file -> {
              try {
                return file.lock(position, size, shared, blocking) ? LOCKED : NO_LOCK;
              } catch (PosixException e) {
                if (e.errno() == Errno.EINTR) return INTERRUPTED;
                throw e;
              }
            });
  }

  @Native
  static void release0(GuestThread thread, Handle fd, long position, long size) {
    Transfers.withFile(thread, fd.getInt("fd"), file -> file.unlock(position, size));
  }

  /** {@code FileKey}: the device and inode by which the guest's lock table knows a file. */
  @Native(name = "init", descriptor = "(Ljava/io/FileDescriptor;[J)V")
  static void fileKey(GuestThread thread, Handle fd, Handle key) {
    FileStatus status = statusOf(thread, fd);
    key.setElement(0, status.device());
    key.setElement(1, status.inode());
  }

  private static FileStatus statusOf(GuestThread thread, Handle fd) {
    try (Descriptor descriptor = Transfers.use(thread, fd.getInt("fd"))) {
      return FileStatus.of(descriptor);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  /** Returns the block size. Going past the system's cache is only an optimisation. */
  @Native
  static int setDirect0(GuestThread thread, Handle fd) {
    return (int)
        Transfers.onFile(thread, fd.getInt("fd"), file -> FileSystemStatus.of(file).blockSize());
  }

  @Native
  static long transferTo0(
      GuestThread thread, Handle source, long position, long count, Handle target) {
    try {
      return Transfers.copy(
          thread,
          source.getInt("fd"),
          Math.max(position, 0),
          target.getInt("fd"),
          Descriptor.CURRENT,
          count);
    } catch (PosixException e) {
      return DispatcherNatives.status(thread, e);
    }
  }

  @Native
  static long transferFrom0(
      GuestThread thread, Handle source, Handle target, long position, long count) {
    try {
      return Transfers.copy(
          thread, source.getInt("fd"), Descriptor.CURRENT, target.getInt("fd"), position, count);
    } catch (PosixException e) {
      return DispatcherNatives.status(thread, e);
    }
  }
}
