package dev.belljar.vm.jdk.io;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.PosixException;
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

  /** Asked only of the standard streams, which are streams here and have no position. */
  @Native
  static boolean getAppend() {
    return false;
  }

  @Native
  static void sync0(GuestThread thread, Handle self) {
    int fd = self.getInt("fd");
    try (var _ = thread.blocking()) {
      thread.isolate().host().descriptors().get(fd).force(true);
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
    if (fd != CLOSED) {
      try (var _ = thread.blocking()) {
        thread.isolate().host().descriptors().close(fd);
      } catch (PosixException e) {
        throw Transfers.ioException(thread, e);
      }
    }
  }
}
