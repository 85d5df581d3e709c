package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.DescriptorTable;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.OpenDirectory;
import dev.belljar.vm.host.OpenFlags;
import dev.belljar.vm.host.PathBytes;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.GuestThread;
import java.nio.ByteBuffer;
import java.nio.file.Path;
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
    return PathBytes.of(thread.isolate().host().workingDirectory());
  }

  @Native
  static byte[] strerror(int errno) {
    return Errno.describe(errno).getBytes(PathBytes.ENCODING);
  }

  @Native
  static int open0(GuestThread thread, long path, int flags, int mode) {
    return openat0(thread, UnixCalls.WORKING_DIRECTORY, path, flags, mode);
  }

  @Native
  static int openat0(GuestThread thread, int folder, long name, int flags, int mode) {
    Path path = UnixCalls.pathAt(thread, folder, name);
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
    try {
      Descriptor source = thread.isolate().host().descriptors().get(fd);
      int count =
          Transfers.read(thread, source, GuestBytes.at(thread, address, length), Transfers.CURRENT);
      if (count == Descriptor.WOULD_BLOCK) {
        throw new PosixException(Errno.EAGAIN);
      }
      return Math.max(count, 0);
    } catch (PosixException e) {
      throw UnixCalls.raise(thread, null, e);
    }
  }

  @Native
  static int write0(GuestThread thread, int fd, long address, int length) {
    try {
      Descriptor target = thread.isolate().host().descriptors().get(fd);
      return Transfers.write(
          thread, target, GuestBytes.at(thread, address, length), Transfers.CURRENT);
    } catch (PosixException e) {
      throw UnixCalls.raise(thread, null, e);
    }
  }

  // A directory stream is known by the number of its descriptor.

  @Native
  static long fdopendir(GuestThread thread, int fd) {
    UnixCalls.run(
        thread, null, host -> host.descriptors().get(fd, OpenDirectory.class, Errno.ENOTDIR));
    return fd;
  }

  @Native
  static long opendir0(GuestThread thread, long path) {
    int fd = open0(thread, path, OpenFlags.READ_ONLY, 0);
    UnixCalls.run(
        thread,
        null,
        host -> {
          if (!(host.descriptors().get(fd) instanceof OpenDirectory)) {
            host.descriptors().close(fd);
            throw new PosixException(Errno.ENOTDIR);
          }
        });
    return fd;
  }

  @Native
  static byte @Nullable [] readdir0(GuestThread thread, long stream) {
    try (var _ = thread.blocking()) {
      Path name =
          thread
              .isolate()
              .host()
              .descriptors()
              .get((int) stream, OpenDirectory.class, Errno.ENOTDIR)
              .next();
      return name == null ? null : PathBytes.of(name);
    } catch (PosixException e) {
      throw UnixCalls.raise(thread, null, e);
    }
  }

  @Native
  static void closedir(GuestThread thread, long stream) {
    close0(thread, (int) stream);
  }

  @Native
  static void mkdir0(GuestThread thread, long name, int mode) {
    Path path = UnixCalls.pathAt(thread, name);
    UnixCalls.run(thread, path, host -> host.files().createDirectory(path, mode));
  }

  @Native
  static void mknod0(GuestThread thread, long name) {
    throw UnixCalls.raise(
        thread,
        UnixCalls.pathAt(thread, name),
        PosixException.refused(Errno.ENOTSUP, "Belljar cannot create devices or named pipes"));
  }

  @Native
  static void rmdir0(GuestThread thread, long name) {
    unlinkat0(thread, UnixCalls.WORKING_DIRECTORY, name, REMOVE_DIRECTORY);
  }

  @Native
  static void unlink0(GuestThread thread, long name) {
    unlinkat0(thread, UnixCalls.WORKING_DIRECTORY, name, 0);
  }

  @Native
  static void unlinkat0(GuestThread thread, int folder, long name, int flags) {
    Path path = UnixCalls.pathAt(thread, folder, name);
    UnixCalls.run(thread, path, host -> host.files().delete(path, (flags & REMOVE_DIRECTORY) != 0));
  }

  @Native
  static void rename0(GuestThread thread, long from, long to) {
    renameat0(thread, UnixCalls.WORKING_DIRECTORY, from, UnixCalls.WORKING_DIRECTORY, to);
  }

  @Native
  static void renameat0(
      GuestThread thread, int fromFolder, long fromName, int toFolder, long toName) {
    Path from = UnixCalls.pathAt(thread, fromFolder, fromName);
    Path to = UnixCalls.pathAt(thread, toFolder, toName);
    UnixCalls.run(thread, from, host -> host.files().rename(from, to));
  }

  @Native
  static void link0(GuestThread thread, long existingName, long addedName) {
    Path existing = UnixCalls.pathAt(thread, existingName);
    Path added = UnixCalls.pathAt(thread, addedName);
    UnixCalls.run(thread, added, host -> host.files().link(existing, added));
  }

  @Native
  static void symlink0(GuestThread thread, long targetName, long linkName) {
    Path target = UnixCalls.pathAt(thread, targetName);
    Path link = UnixCalls.pathAt(thread, linkName);
    UnixCalls.run(thread, link, host -> host.files().symbolicLink(target, link));
  }

  @Native
  static byte[] readlink0(GuestThread thread, long name) {
    Path link = UnixCalls.pathAt(thread, name);
    return UnixCalls.call(thread, link, host -> PathBytes.of(host.files().readLink(link)));
  }

  @Native
  static byte[] realpath0(GuestThread thread, long name) {
    Path path = UnixCalls.pathAt(thread, name);
    return UnixCalls.call(thread, path, host -> PathBytes.of(host.files().realPath(path)));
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
    DescriptorTable descriptors = thread.isolate().host().descriptors();
    ByteBuffer chunk = ByteBuffer.allocate(Transfers.CHUNK);
    try {
      while (Transfers.readChunk(thread, descriptors.get(source), chunk.clear(), Transfers.CURRENT)
          > 0) {
        if (cancelFlag != 0 && thread.memory.getIntVolatile(cancelFlag) != 0) {
          throw new PosixException(Errno.ECANCELED);
        }
        for (chunk.flip(); chunk.hasRemaining(); ) {
          Transfers.writeChunk(thread, descriptors.get(target), chunk, Transfers.CURRENT);
        }
      }
      return 0;
    } catch (PosixException e) {
      throw UnixCalls.raise(thread, null, e);
    }
  }
}
