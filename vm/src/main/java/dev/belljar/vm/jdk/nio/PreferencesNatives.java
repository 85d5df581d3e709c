package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.OpenFlags;
import dev.belljar.vm.host.PathBytes;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.file.Path;

/** The file locks of {@code java.util.prefs}. Failures are returned as error numbers. */
@NativesOf("java/util/prefs/FileSystemPreferences")
final class PreferencesNatives {
  private PreferencesNatives() {}

  @Native
  static int chmod(GuestThread thread, String name, int mode) {
    try (var _ = thread.blocking()) {
      thread.isolate().host().metadata().setMode(PathBytes.toPath(name), mode, true);
      return 0;
    } catch (PosixException e) {
      return e.errno().number();
    }
  }

  /** Returns the descriptor that holds the lock, or zero and an error number. */
  @Native
  static Handle lockFile0(GuestThread thread, String name, int mode, boolean shared) {
    int fd = 0;
    int error = 0;
    try (var _ = thread.blocking()) {
      fd = lock(thread.isolate().host(), PathBytes.toPath(name), mode, shared);
    } catch (PosixException e) {
      error = e.errno().number();
    }
    Handle result = thread.handle(Allocation.array(thread, Kind.INT, 2));
    result.setElement(0, fd);
    result.setElement(1, error);
    return result;
  }

  @Native
  static int unlockFile0(GuestThread thread, int fd) {
    try (var _ = thread.blocking()) {
      thread.isolate().host().descriptors().close(fd);
      return 0;
    } catch (PosixException e) {
      return e.errno().number();
    }
  }

  private static int lock(Host host, Path path, int mode, boolean shared) throws PosixException {
    int fd =
        host.files()
            .open(
                path, shared ? OpenFlags.READ_ONLY : OpenFlags.WRITE_ONLY | OpenFlags.CREATE, mode);
    boolean locked = false;
    try {
      locked =
          host.descriptors()
              .get(fd, OpenFile.class, Errno.EBADF)
              .tryLock(0, Long.MAX_VALUE, shared);
    } finally {
      if (!locked) host.descriptors().close(fd);
    }
    if (!locked) throw new PosixException(Errno.EAGAIN);
    return fd;
  }
}
