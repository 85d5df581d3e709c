package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/**
 * Reading, writing and closing for every kind of channel. The results are {@code IOStatus} codes.
 */
@NativesOf({
  "sun/nio/ch/UnixFileDispatcherImpl",
  "sun/nio/ch/FileDispatcherImpl",
  "sun/nio/ch/SocketDispatcher",
  "sun/nio/ch/DatagramDispatcher",
  "sun/nio/ch/UnixDispatcher",
  "sun/nio/ch/NativeThread",
  "sun/nio/ch/IOUtil"
})
final class DispatcherNatives {
  private static final int MAX_VECTORS = 1024;

  private DispatcherNatives() {}

  /** These set up signals and look up functions in C. There is nothing to prepare here. */
  @Native(name = {"init", "init0"})
  static void init() {}

  @Native
  static int read0(GuestThread thread, Handle fd, long address, int length) {
    return pread0(thread, fd, address, length, Transfers.CURRENT);
  }

  @Native
  static int pread0(GuestThread thread, Handle fd, long address, int length, long position) {
    return read(thread, descriptor(thread, fd), GuestBytes.at(thread, address, length), position);
  }

  @Native
  static long readv0(GuestThread thread, Handle fd, long vectors, int count) {
    return read(
        thread,
        descriptor(thread, fd),
        GuestBytes.scattered(thread, vectors, Math.min(count, MAX_VECTORS)),
        Transfers.CURRENT);
  }

  @Native
  static int write0(GuestThread thread, Handle fd, long address, int length) {
    return pwrite0(thread, fd, address, length, Transfers.CURRENT);
  }

  @Native
  static int pwrite0(GuestThread thread, Handle fd, long address, int length, long position) {
    return write(thread, descriptor(thread, fd), GuestBytes.at(thread, address, length), position);
  }

  @Native
  static long writev0(GuestThread thread, Handle fd, long vectors, int count) {
    return write(
        thread,
        descriptor(thread, fd),
        GuestBytes.scattered(thread, vectors, Math.min(count, MAX_VECTORS)),
        Transfers.CURRENT);
  }

  static Descriptor descriptor(GuestThread thread, Handle fd) {
    try {
      return Transfers.descriptor(thread, fd);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  static int read(GuestThread thread, Descriptor source, GuestBytes target, long position) {
    try {
      return Transfers.read(thread, source, target, position);
    } catch (PosixException e) {
      if (e.errno() == Errno.ECONNRESET) {
        throw thread.raise("sun/net/ConnectionResetException", "Connection reset");
      }
      throw failure(thread, e);
    }
  }

  static int write(GuestThread thread, Descriptor target, GuestBytes source, long position) {
    try {
      return Transfers.write(thread, target, source, position);
    } catch (PosixException e) {
      throw failure(thread, e);
    }
  }

  /** Only a connected datagram socket is refused while it transfers. */
  private static GuestException failure(GuestThread thread, PosixException e) {
    return e.errno() == Errno.ECONNREFUSED
        ? thread.raise("java/net/PortUnreachableException", null)
        : Transfers.ioException(thread, e);
  }

  @Native
  static void close0(GuestThread thread, Handle fd) {
    closeIntFD(thread, fd.getInt("fd"));
  }

  @Native
  static void closeIntFD(GuestThread thread, int fd) {
    try (var _ = thread.blocking()) {
      if (fd != -1) {
        thread.isolate().host().descriptors().close(fd);
      }
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  /** Ends the calls that are blocked on a descriptor, but keeps its number from being reused. */
  @Native
  static void preClose0(GuestThread thread, Handle fd) {
    try {
      Descriptor descriptor = Transfers.descriptor(thread, fd);
      try (var _ = thread.blocking()) {
        descriptor.close();
      }
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static void dup0(GuestThread thread, Handle source, Handle target) {
    int from = source.getInt("fd");
    int to = target.getInt("fd");
    try (var _ = thread.blocking()) {
      thread.isolate().host().descriptors().duplicate(from, to);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static long current0(GuestThread thread) {
    return thread.id();
  }

  /**
   * Asks a thread to leave a call on a channel that is closing. None needs asking: {@link
   * #preClose0} ends the calls on sockets and pipes, and a wait for a lock returns by itself.
   */
  @Native
  static void signal0() {}

  @Native
  static boolean supportPendingSignals0() {
    return false;
  }

  @Native
  static int fdVal(Handle fd) {
    return fd.getInt("fd");
  }

  @Native
  static void setfdVal(Handle fd, int value) {
    fd.put("fd", value);
  }

  @Native
  static int fdLimit(GuestThread thread) {
    return Math.clamp(thread.isolate().host().access().maxOpenFiles(), MAX_VECTORS, 1 << 20);
  }

  @Native
  static int iovMax() {
    return MAX_VECTORS;
  }

  @Native
  static long writevMax() {
    return Integer.MAX_VALUE;
  }
}
