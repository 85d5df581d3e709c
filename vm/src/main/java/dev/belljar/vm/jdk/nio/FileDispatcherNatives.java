package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.FileStatus;
import dev.belljar.vm.host.OpenDirectory;
import dev.belljar.vm.host.OpenFile;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.jdk.io.FileMappings;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.ByteBuffer;

/** What only a file channel does: position, size, locks and mappings. */
@NativesOf({
  "sun/nio/ch/UnixFileDispatcherImpl",
  "sun/nio/ch/FileDispatcherImpl",
  "sun/nio/ch/FileKey",
  "java/nio/MappedMemoryUtils"
})
final class FileDispatcherNatives {
  // The results of lock0.
  private static final int NO_LOCK = -1;
  private static final int LOCKED = 0;
  private static final int INTERRUPTED = 2;

  private static final long LOCK_RETRY_NANOS = 5_000_000;

  private interface Call {
    long on(Descriptor descriptor) throws PosixException;
  }

  private FileDispatcherNatives() {}

  /** A negative position only asks for the present one. */
  @Native
  static long seek0(GuestThread thread, Handle fd, long position) {
    return call(
        thread,
        fd,
        descriptor -> {
          if (position < 0) {
            return Transfers.seekable(descriptor).position();
          }
          Transfers.seekable(descriptor).seek(position);
          return position;
        });
  }

  @Native
  static long size0(GuestThread thread, Handle fd) {
    return call(
        thread,
        fd,
        descriptor ->
            descriptor instanceof OpenFile file
                ? file.size()
                : thread.isolate().host().metadata().status(descriptor).size());
  }

  @Native
  static int truncate0(GuestThread thread, Handle fd, long size) {
    try {
      FileMappings.of(thread)
          .resize(thread, Transfers.seekable(Transfers.descriptor(thread, fd)), size);
      return 0;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native(descriptor = "(Ljava/io/FileDescriptor;Z)I")
  static int force0(GuestThread thread, Handle fd, boolean withMetadata) {
    synchronizeMappings(thread, fd, 0, Long.MAX_VALUE);
    return run(thread, fd, descriptor -> descriptor.force(withMetadata));
  }

  @Native
  static int available0(GuestThread thread, Handle fd) {
    return Math.clamp(call(thread, fd, Descriptor::available), 0, Integer.MAX_VALUE);
  }

  @Native
  static boolean isOther0(GuestThread thread, Handle fd) {
    return call(
            thread,
            fd,
            descriptor ->
                descriptor instanceof OpenDirectory
                        || (descriptor instanceof OpenFile file && file.isRegular())
                    ? 0
                    : 1)
        != 0;
  }

  /** A blocked caller is told that it was interrupted, and tries again if its channel is open. */
  @Native
  static int lock0(
      GuestThread thread, Handle fd, boolean blocking, long position, long size, boolean shared) {
    if (call(
            thread,
            fd,
            descriptor -> Transfers.seekable(descriptor).tryLock(position, size, shared) ? 1 : 0)
        != 0) {
      synchronizeMappings(thread, fd, position, size);
      return LOCKED;
    }
    if (!blocking) {
      return NO_LOCK;
    }
    thread.sleep(LOCK_RETRY_NANOS);
    return INTERRUPTED;
  }

  @Native
  static void release0(GuestThread thread, Handle fd, long position, long size) {
    synchronizeMappings(thread, fd, position, size);
    run(thread, fd, descriptor -> Transfers.seekable(descriptor).unlock(position, size));
  }

  private static void synchronizeMappings(GuestThread thread, Handle fd, long position, long size) {
    try {
      FileMappings.of(thread).synchronize(thread, Transfers.descriptor(thread, fd), position, size);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  /** {@code FileKey}: the device and inode by which the guest's lock table knows a file. */
  @Native(name = "init", descriptor = "(Ljava/io/FileDescriptor;[J)V")
  static void fileKey(GuestThread thread, Handle fd, Handle key) {
    try {
      FileStatus status =
          thread.isolate().host().metadata().status(Transfers.descriptor(thread, fd));
      key.setElement(0, status.device());
      key.setElement(1, status.inode());
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  /** Returns the block size. Going past the system's cache is only an optimisation. */
  @Native
  static int setDirect0(GuestThread thread, Handle fd) {
    return (int)
        call(
            thread,
            fd,
            descriptor ->
                thread
                    .isolate()
                    .host()
                    .metadata()
                    .space(Transfers.seekable(descriptor).path())
                    .blockSize());
  }

  @Native
  static long transferTo0(
      GuestThread thread, Handle source, long position, long count, Handle target) {
    try {
      ByteBuffer chunk = ByteBuffer.allocate(Math.clamp(count, 0, Transfers.CHUNK));
      Descriptor from = Transfers.descriptor(thread, source);
      Descriptor to = Transfers.descriptor(thread, target);
      long done = 0;
      while (done < count) {
        chunk.clear().limit((int) Math.min(count - done, chunk.capacity()));
        if (Transfers.readChunk(thread, from, chunk, position + done) <= 0) {
          break;
        }
        int written = Transfers.writeChunk(thread, to, chunk.flip(), Transfers.CURRENT);
        if (written < 0) {
          return done > 0 ? done : written;
        }
        done += written;
      }
      return done;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static long transferFrom0(
      GuestThread thread, Handle source, Handle target, long position, long count) {
    try {
      ByteBuffer chunk = ByteBuffer.allocate(Math.clamp(count, 0, Transfers.CHUNK));
      Descriptor from = Transfers.descriptor(thread, source);
      Descriptor to = Transfers.descriptor(thread, target);
      long done = 0;
      while (done < count) {
        chunk.clear().limit((int) Math.min(count - done, chunk.capacity()));
        if (Transfers.readChunk(thread, from, chunk, Transfers.CURRENT) <= 0) {
          break;
        }
        for (chunk.flip(); chunk.hasRemaining(); ) {
          done += Transfers.writeChunk(thread, to, chunk, position + done);
        }
      }
      return done;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static long allocationGranularity0() {
    return FileMappings.PAGE_SIZE;
  }

  @Native
  static long map0(
      GuestThread thread, Handle fd, int mode, long position, long length, boolean synchronous) {
    if (synchronous) {
      throw thread.raise("java/io/IOException", "map with mode MAP_SYNC unsupported");
    }
    try {
      OpenFile file = Transfers.seekable(Transfers.descriptor(thread, fd));
      FileMappings.Mode kind = FileMappings.Mode.values()[Math.clamp(mode, 0, 2)];
      long address = FileMappings.of(thread).map(thread, file, kind, position, length);
      if (address == 0) {
        throw thread.raise(
            Exceptions.OUT_OF_MEMORY,
            "Map failed: mappings count against the limit on direct memory");
      }
      return address;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static int unmap0(GuestThread thread, long address, long length) {
    try {
      FileMappings.of(thread).unmap(thread, address, length);
      return 0;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native(name = "force0", descriptor = "(Ljava/io/FileDescriptor;JJ)V")
  static void forceMapping(GuestThread thread, Handle fd, long address, long length) {
    try {
      OpenFile file = FileMappings.of(thread).synchronize(thread, address, length);
      try (var _ = thread.blocking()) {
        if (file != null) file.force(false);
      }
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  /** A mapping is a copy, and so is always loaded. */
  @Native
  static boolean isLoaded0() {
    return true;
  }

  @Native
  static void load0(GuestThread thread, long address, long length) {
    try {
      FileMappings.of(thread).synchronize(thread, address, length);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  /** Advice may be ignored. */
  @Native
  static void unload0() {}

  private interface Action {
    void on(Descriptor descriptor) throws PosixException;
  }

  /** Returns zero, as the system call does. */
  private static int run(GuestThread thread, Handle fd, Action action) {
    return (int)
        call(
            thread,
            fd,
            descriptor -> {
              action.on(descriptor);
              return 0;
            });
  }

  private static long call(GuestThread thread, Handle fd, Call call) {
    int number = fd.getInt("fd");
    try (var _ = thread.blocking()) {
      return call.on(thread.isolate().host().descriptors().get(number));
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }
}
