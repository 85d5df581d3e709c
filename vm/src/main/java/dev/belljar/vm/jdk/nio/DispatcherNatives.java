package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.jdk.io.GuestBytes;
import dev.belljar.vm.jdk.io.IoStatus;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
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
  private static final int END = -1;
  private static final int MAX_VECTORS = 1024;

  private DispatcherNatives() {}

  /**
   * The JDK's versions set up signals and look up functions in C. There is nothing to prepare here.
   */
  @Native(name = {"init", "init0"})
  static void init() {}

  @Native
  static int read0(GuestThread thread, Handle fd, long address, int length) {
    return pread0(thread, fd, address, length, Descriptor.CURRENT);
  }

  @Native
  static int pread0(GuestThread thread, Handle fd, long address, int length, long position) {
    return read(thread, fd.getInt("fd"), GuestBytes.at(thread, address, length), position);
  }

  @Native
  static long readv0(GuestThread thread, Handle fd, long vectors, int count) {
    try (Descriptor source = Transfers.use(thread, fd.getInt("fd"))) {
      long done = new IoVectors(thread, vectors, Math.min(count, MAX_VECTORS)).readFrom(source);
      return done == 0 ? END : done;
    } catch (PosixException e) {
      return statusOfRead(thread, e);
    }
  }

  @Native
  static int write0(GuestThread thread, Handle fd, long address, int length) {
    return pwrite0(thread, fd, address, length, Descriptor.CURRENT);
  }

  @Native
  static int pwrite0(GuestThread thread, Handle fd, long address, int length, long position) {
    return write(thread, fd.getInt("fd"), GuestBytes.at(thread, address, length), position);
  }

  @Native
  static long writev0(GuestThread thread, Handle fd, long vectors, int count) {
    try (Descriptor target = Transfers.use(thread, fd.getInt("fd"))) {
      return new IoVectors(thread, vectors, Math.min(count, MAX_VECTORS)).writeTo(target);
    } catch (PosixException e) {
      return status(thread, e);
    }
  }

  static int read(GuestThread thread, int fd, GuestBytes target, long position) {
    try (Descriptor source = Transfers.use(thread, fd)) {
      return read(thread, source, target, position);
    } catch (PosixException e) {
      return status(thread, e);
    }
  }

  static int read(GuestThread thread, Descriptor source, GuestBytes target, long position) {
    try {
      int count = Transfers.read(thread, source, target, position);
      return count == 0 ? END : count;
    } catch (PosixException e) {
      return statusOfRead(thread, e);
    }
  }

  static int write(GuestThread thread, int fd, GuestBytes source, long position) {
    try (Descriptor target = Transfers.use(thread, fd)) {
      return write(thread, target, source, position);
    } catch (PosixException e) {
      return status(thread, e);
    }
  }

  static int write(GuestThread thread, Descriptor target, GuestBytes source, long position) {
    try {
      return Transfers.write(thread, target, source, position);
    } catch (PosixException e) {
      return status(thread, e);
    }
  }

  private static int statusOfRead(GuestThread thread, PosixException e) {
    if (e.errno() == Errno.ECONNRESET)
      throw thread.raise("sun/net/ConnectionResetException", "Connection reset");
    return status(thread, e);
  }

  /** Only a connected datagram socket is refused while it transfers. */
  static int status(GuestThread thread, PosixException e) {
    if (IoStatus.isRetry(e)) return IoStatus.of(e);
    throw e.errno() == Errno.ECONNREFUSED
        ? thread.raise("java/net/PortUnreachableException", null)
        : Transfers.ioException(thread, e);
  }

  @Native
  static void close0(GuestThread thread, Handle fd) {
    closeIntFD(thread, fd.getInt("fd"));
  }

  @Native
  static void closeIntFD(GuestThread thread, int fd) {
    Transfers.close(thread, fd);
  }

  /** The JDK goes on to signal the threads that are blocked on the descriptor. */
  @Native
  static void preClose0(GuestThread thread, Handle fd) {
    try (Descriptor descriptor = Transfers.use(thread, fd.getInt("fd"))) {
      if (descriptor instanceof SystemDescriptor system) system.prepareToClose();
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

  /** Gets a thread out of its call on a channel that is closing. */
  @Native
  static void signal0(GuestThread thread, long id) {
    GuestThread blocked = thread.isolate().threads().find((int) id);
    Thread host = blocked == null ? null : blocked.hostThread();
    try (var _ = thread.blocking()) {
      if (host != null) thread.isolate().host().calls().interrupt(host);
    }
  }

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
