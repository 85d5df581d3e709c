package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls of {@code sun.nio.fs} that open, copy, link, move and remove. */
@NativesOf({
  "sun/nio/fs/UnixNativeDispatcher",
  "sun/nio/fs/LinuxNativeDispatcher",
  "sun/nio/fs/UnixFileSystem"
})
final class UnixFileNatives {
  private static final int SUPPORTS_OPENAT = 1 << 1;
  private static final int SUPPORTS_XATTR = 1 << 3;
  private static final int SUPPORTS_BIRTHTIME = 1 << 16;
  private static final int REMOVE_DIRECTORY = 0x200;

  private UnixFileNatives() {}

  @Native(name = "init", descriptor = "()I")
  static int capabilities() {
    return SUPPORTS_OPENAT | SUPPORTS_XATTR | SUPPORTS_BIRTHTIME;
  }

  /** Looks up field ids in C. There is nothing to prepare here. */
  @Native(descriptor = "()V")
  static void init() {}

  @Native
  static byte[] getcwd(GuestThread thread) {
    return CString.of(thread.isolate().host().workingDirectory()).bytes();
  }

  @Native
  static byte[] strerror(int errno) {
    return Errno.describe(errno).bytes();
  }

  @Native
  static int open0(GuestThread thread, long path, int flags, int mode) {
    return openat0(thread, GuestPath.WORKING_DIRECTORY, path, flags, mode);
  }

  @Native
  static int openat0(GuestThread thread, int folder, long name, int flags, int mode) {
    GuestPath path = UnixCalls.pathAt(thread, folder, name);
    return UnixCalls.call(thread, path, host -> host.files().open(path, flags, mode));
  }

  @Native
  static int dup(GuestThread thread, int fd) {
    return UnixCalls.call(thread, null, host -> host.descriptors().duplicate(fd));
  }

  @Native
  static void close0(GuestThread thread, int fd) {
    UnixCalls.run(thread, null, host -> host.descriptors().close(fd));
  }

  @Native
  static int read0(GuestThread thread, int fd, long address, int length) {
    try (Descriptor source = Transfers.use(thread, fd)) {
      return Transfers.read(
          thread, source, GuestBytes.at(thread, address, length), Descriptor.CURRENT);
    } catch (PosixException e) {
      throw UnixCalls.raise(thread, null, e);
    }
  }

  @Native
  static int write0(GuestThread thread, int fd, long address, int length) {
    try (Descriptor target = Transfers.use(thread, fd)) {
      return Transfers.write(
          thread, target, GuestBytes.at(thread, address, length), Descriptor.CURRENT);
    } catch (PosixException e) {
      throw UnixCalls.raise(thread, null, e);
    }
  }

  // A directory stream is known by the number of its descriptor.

  @Native
  static long fdopendir(GuestThread thread, int fd) {
    if (UnixCalls.onFile(thread, fd, (_, file) -> file.isDirectory())) return fd;
    throw UnixCalls.raise(thread, null, new PosixException(Errno.ENOTDIR));
  }

  @Native
  static long opendir0(GuestThread thread, long path) {
    return open0(thread, path, OpenFlags.DIRECTORY, 0);
  }

  @Native
  static byte @Nullable [] readdir0(GuestThread thread, long stream) {
    return UnixCalls.onFile(
            thread,
            (int) stream,
            (_, folder) ->
                Optional.ofNullable(
                    thread.isolate().isDeterministic()
                        ? folder.nextEntryByName(thread.isolate().host().calls())
                        : folder.nextEntry()))
        .map(CString::bytes)
        .orElse(null);
  }

  @Native
  static void closedir(GuestThread thread, long stream) {
    close0(thread, (int) stream);
  }

  @Native
  static void mkdir0(GuestThread thread, long name, int mode) {
    GuestPath path = UnixCalls.pathAt(thread, name);
    UnixCalls.run(thread, path, host -> host.files().createDirectory(path, mode));
  }

  @Native
  static void mknod0(GuestThread thread, long name) {
    throw UnixCalls.raise(
        thread,
        UnixCalls.pathAt(thread, name),
        PosixException.refused(Errno.EPERM, "Belljar creates no devices"));
  }

  @Native
  static void rmdir0(GuestThread thread, long name) {
    unlinkat0(thread, GuestPath.WORKING_DIRECTORY, name, REMOVE_DIRECTORY);
  }

  @Native
  static void unlink0(GuestThread thread, long name) {
    unlinkat0(thread, GuestPath.WORKING_DIRECTORY, name, 0);
  }

  @Native
  static void unlinkat0(GuestThread thread, int folder, long name, int flags) {
    GuestPath path = UnixCalls.pathAt(thread, folder, name);
    UnixCalls.run(thread, path, host -> host.files().delete(path, (flags & REMOVE_DIRECTORY) != 0));
  }

  @Native
  static void rename0(GuestThread thread, long from, long to) {
    renameat0(thread, GuestPath.WORKING_DIRECTORY, from, GuestPath.WORKING_DIRECTORY, to);
  }

  @Native
  static void renameat0(
      GuestThread thread, int fromFolder, long fromName, int toFolder, long toName) {
    GuestPath from = UnixCalls.pathAt(thread, fromFolder, fromName);
    GuestPath to = UnixCalls.pathAt(thread, toFolder, toName);
    UnixCalls.run(thread, from, host -> host.files().rename(from, to));
  }

  @Native
  static void link0(GuestThread thread, long existingName, long addedName) {
    GuestPath existing = UnixCalls.pathAt(thread, existingName);
    GuestPath added = UnixCalls.pathAt(thread, addedName);
    UnixCalls.run(thread, added, host -> host.files().link(existing, added));
  }

  @Native
  static void symlink0(GuestThread thread, long targetName, long linkName) {
    CString target = UnixCalls.stringAt(thread, targetName);
    GuestPath link = UnixCalls.pathAt(thread, linkName);
    UnixCalls.run(thread, link, host -> host.files().symbolicLink(target, link));
  }

  @Native
  static byte[] readlink0(GuestThread thread, long name) {
    GuestPath link = UnixCalls.pathAt(thread, name);
    return UnixCalls.call(thread, link, host -> host.files().readLink(link).bytes());
  }

  @Native
  static byte[] realpath0(GuestThread thread, long name) {
    GuestPath path = UnixCalls.pathAt(thread, name);
    return UnixCalls.call(thread, path, host -> host.files().realPath(path.path()).bytes());
  }

  /** Advice may be ignored. */
  @Native
  static int posix_fadvise() {
    return 0;
  }

  @Native
  static void bufferedCopy0(
      GuestThread thread, int target, int source, long buffer, int size, long cancelFlag) {
    directCopy0(thread, target, source, cancelFlag);
  }

  @Native
  static int directCopy0(GuestThread thread, int target, int source, long cancelFlag) {
    long piece = Transfers.LONGEST_CALL;
    try {
      while (Transfers.copy(thread, source, Descriptor.CURRENT, target, Descriptor.CURRENT, piece)
          == piece) {
        if (cancelFlag != 0 && thread.memory.getIntVolatile(cancelFlag) != 0)
          throw new PosixException(Errno.ECANCELED);
      }
      return 0;
    } catch (PosixException e) {
      throw UnixCalls.raise(thread, null, e);
    }
  }
}
