package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.net.EventPoll;
import dev.belljar.vm.host.net.HostNetwork;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;

/** {@code epoll} and its wake-ups, under selectors, asynchronous channels and virtual threads. */
@NativesOf({"sun/nio/ch/EPoll", "sun/nio/ch/EventFD", "sun/nio/ch/IOUtil"})
final class PollNatives {
  private static final int DRAIN_SIZE = 64;

  private PollNatives() {}

  @Native
  static int eventSize() {
    return EventPoll.EVENT_SIZE;
  }

  @Native
  static int eventsOffset() {
    return 0;
  }

  @Native
  static int dataOffset() {
    return EventPoll.DATA_OFFSET;
  }

  @Native
  static int create(GuestThread thread) {
    return SocketCalls.onNetwork(thread, HostNetwork::openPoll);
  }

  /** Returns the errno. */
  @Native
  static int ctl(GuestThread thread, int pollFd, int operation, int fd, int events) {
    try (Descriptor poll = Transfers.use(thread, pollFd);
        Descriptor member = Transfers.use(thread, fd)) {
      int systemFd = member.as(SystemDescriptor.class, Errno.EPERM).pollableFd();
      poll.as(EventPoll.class, Errno.EINVAL).control(operation, systemFd, events, fd);
      return 0;
    } catch (PosixException e) {
      return e.errno();
    }
  }

  @Native(name = "wait", descriptor = "(IJII)I")
  static int await(GuestThread thread, int pollFd, long address, int wanted, int timeout) {
    int most = Math.min(wanted, Transfers.CHUNK / EventPoll.EVENT_SIZE);
    long buffer = thread.transferBuffer();
    int count =
        SocketCalls.status(
            thread, pollFd, EventPoll.class, poll -> poll.await(buffer, most, timeout));
    long size = (long) Math.max(count, 0) * EventPoll.EVENT_SIZE;
    Raw.UNSAFE.copyMemory(buffer, thread.memory.pointer(address, size), size);
    return count;
  }

  @Native
  static int eventfd0(GuestThread thread) {
    return SocketCalls.onNetwork(thread, HostNetwork::openSignal);
  }

  @Native
  static int set0(GuestThread thread, int fd) {
    Raw.putLong(thread.transferBuffer(), 1);
    return write(thread, fd, Long.BYTES);
  }

  /** The end for reading is in the high half. */
  @Native
  static long makePipe(GuestThread thread, boolean blocking) {
    Host host = thread.isolate().host();
    try {
      int[] ends = host.descriptors().addPipe(host.calls(), blocking);
      return (long) ends[0] << Integer.SIZE | ends[1];
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    }
  }

  @Native
  static int write1(GuestThread thread, int fd, byte value) {
    Raw.UNSAFE.putByte(thread.transferBuffer(), value);
    return write(thread, fd, 1);
  }

  private static int write(GuestThread thread, int fd, int length) {
    long buffer = thread.transferBuffer();
    return SocketCalls.status(
        thread, fd, Descriptor.class, target -> target.write(buffer, length, Descriptor.CURRENT));
  }

  @Native
  static boolean drain(GuestThread thread, int fd) {
    int count = discard(thread, fd, DRAIN_SIZE);
    boolean any = count > 0;
    while (count == DRAIN_SIZE) {
      count = discard(thread, fd, DRAIN_SIZE);
    }
    return any;
  }

  @Native
  static int drain1(GuestThread thread, int fd) {
    return discard(thread, fd, 1);
  }

  private static int discard(GuestThread thread, int fd, int most) {
    long buffer = thread.transferBuffer();
    return Math.max(
        0,
        SocketCalls.status(
            thread, fd, Descriptor.class, source -> source.read(buffer, most, Descriptor.CURRENT)));
  }

  @Native(descriptor = "(Ljava/io/FileDescriptor;Z)V")
  static void configureBlocking(GuestThread thread, Handle fd, boolean blocking) {
    SocketCalls.run(
        thread,
        SocketCalls.number(fd),
        SystemDescriptor.class,
        member -> member.setBlocking(blocking));
  }
}
