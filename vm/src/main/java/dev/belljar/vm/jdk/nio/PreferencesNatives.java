package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.file.FileMetadata;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** The file locks of {@code java.util.prefs}. Failures are returned as error numbers. */
@NativesOf("java/util/prefs/FileSystemPreferences")
final class PreferencesNatives {
  private PreferencesNatives() {}

  @Native
  static int chmod(GuestThread thread, Handle name, int mode) {
    GuestPath path = GuestPath.of(Transfers.name(thread, name));
    try (var _ = thread.blocking()) {
      thread.isolate().host().metadata().change(path, true, new FileMetadata.Mode(mode));
      return 0;
    } catch (PosixException e) {
      return e.errno();
    }
  }

  /** Returns the descriptor that holds the lock, or zero and an error number. */
  @Native
  static Handle lockFile0(GuestThread thread, Handle name, int mode, boolean shared) {
    GuestPath path = GuestPath.of(Transfers.name(thread, name));
    int fd = 0;
    int error = 0;
    try (var _ = thread.blocking()) {
      fd = lock(thread.isolate().host(), path, mode, shared);
    } catch (PosixException e) {
      error = e.errno();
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
      return e.errno();
    }
  }

  private static int lock(Host host, GuestPath path, int mode, boolean shared)
      throws PosixException {
    int fd =
        host.files()
            .open(
                path, shared ? OpenFlags.READ_ONLY : OpenFlags.WRITE_ONLY | OpenFlags.CREATE, mode);
    boolean locked = false;
    try (Descriptor file = host.descriptors().use(fd)) {
      locked = file.as(OpenFile.class, Errno.EBADF).lock(0, Long.MAX_VALUE, shared, false);
    } finally {
      if (!locked) host.descriptors().close(fd);
    }
    if (!locked) throw new PosixException(Errno.EAGAIN);
    return fd;
  }
}
