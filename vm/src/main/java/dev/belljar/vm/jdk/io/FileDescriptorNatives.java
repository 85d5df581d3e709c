package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

@NativesOf({"java/io/FileDescriptor", "java/io/FileCleanable"})
final class FileDescriptorNatives {
  private static final int CLOSED = -1;

  private FileDescriptorNatives() {}

  /** Only Windows has handles. */
  @Native
  static long getHandle() {
    return CLOSED;
  }

  /** Asked only of the standard streams. */
  @Native
  static boolean getAppend(GuestThread thread, int fd) {
    try (Descriptor descriptor = Transfers.use(thread, fd)) {
      return OpenFlags.has(descriptor.as(OpenFile.class, Errno.EBADF).flags(), OpenFlags.APPEND);
    } catch (PosixException e) {
      return false;
    }
  }

  @Native
  static void sync0(GuestThread thread, Handle self) {
    int fd = self.getInt("fd");
    try (var _ = thread.blocking();
        Descriptor descriptor = Transfers.use(thread, fd)) {
      descriptor.as(OpenFile.class, Errno.EINVAL).force(true);
    } catch (PosixException e) {
      throw thread.raise("java/io/SyncFailedException", "sync failed");
    }
  }

  @Native
  static void close0(GuestThread thread, Handle self) {
    int fd = self.getInt("fd");
    self.put("fd", CLOSED);
    cleanupClose0(thread, fd);
  }

  @Native
  static void cleanupClose0(GuestThread thread, int fd) {
    Transfers.close(thread, fd);
  }
}
