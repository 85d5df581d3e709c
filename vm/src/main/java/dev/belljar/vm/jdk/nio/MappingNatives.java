package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.gc.RawMemory;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.concurrent.atomic.AtomicBoolean;

/** Memory-mapped files. Each is really mapped, at a place in the isolate's block. */
@NativesOf({"sun/nio/ch/UnixFileDispatcherImpl", "java/nio/MappedMemoryUtils"})
final class MappingNatives {
  /** The one mode whose stores reach the file. */
  private static final int READ_WRITE = 1;

  /**
   * The system limits the mappings of the whole process, so the limit on open files bounds them.
   */
  private static final long MAPPINGS_PER_FILE = 4;

  private interface Action {
    void on(long pointer, long length) throws PosixException;
  }

  private MappingNatives() {}

  @Native
  static long allocationGranularity0() {
    return Pages.SIZE;
  }

  /**
   * On an {@code OutOfMemoryError} the JDK collects, which frees dead mappings, and tries again.
   */
  @Native
  static long map0(
      GuestThread thread, Handle fd, int mode, long position, long length, boolean synchronous) {
    if (synchronous)
      throw thread.raise("java/io/IOException", "map with mode MAP_SYNC unsupported");
    RawMemory memory = thread.isolate().heap().rawMemory();
    long limit = MAPPINGS_PER_FILE * thread.isolate().host().access().maxOpenFiles();
    if (memory.mappingCount() >= limit)
      throw noRoom(thread, "the isolate's limit is " + limit + " mappings");
    try (Descriptor descriptor = Transfers.use(thread, fd.getInt("fd"))) {
      int file = descriptor.as(OpenFile.class, Errno.ENODEV).fd();
      long address = memory.mapFile(file, position, length, mode == READ_WRITE);
      if (address == 0)
        throw noRoom(thread, "the isolate has no room for " + length + " more bytes");
      return address;
    } catch (PosixException e) {
      throw e.errno() == Errno.ENOMEM
          ? noRoom(thread, e.reason())
          : Transfers.ioException(thread, e);
    }
  }

  private static GuestException noRoom(GuestThread thread, String why) {
    return thread.raise(Exceptions.OUT_OF_MEMORY, "Map failed: " + why);
  }

  @Native
  static int unmap0(GuestThread thread, long address) {
    try {
      thread.isolate().heap().rawMemory().unmapFile(address);
      return 0;
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native(descriptor = "(Ljava/io/FileDescriptor;JJ)V")
  static void force0(GuestThread thread, Handle fd, long address, long length) {
    onPages(thread, address, length, Pages::force);
  }

  @Native
  static boolean isLoaded0(GuestThread thread, long address, long length) {
    AtomicBoolean loaded = new AtomicBoolean(true);
    onPages(
        thread,
        address,
        length,
        (pointer, size) -> {
          if (!Pages.areLoaded(pointer, size)) loaded.set(false);
        });
    return loaded.get();
  }

  @Native
  static void load0(GuestThread thread, long address, long length) {
    onPages(thread, address, length, Pages::load);
  }

  @Native
  static void unload0(GuestThread thread, long address, long length) {
    onPages(thread, address, length, Pages::release);
  }

  /** Works on the pages in pieces, since no signal ends these calls. */
  private static void onPages(GuestThread thread, long address, long length, Action action) {
    try (var _ = thread.blocking()) {
      long pointer = thread.isolate().heap().rawMemory().pointerToMapped(address, length);
      long end = Pages.roundUp(pointer + length);
      for (long at = Pages.roundDown(pointer); at < end; at += Transfers.LONGEST_CALL) {
        thread.isolate().host().calls().checkNotCancelled();
        action.on(at, Math.min(end - at, Transfers.LONGEST_CALL));
      }
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }
}
