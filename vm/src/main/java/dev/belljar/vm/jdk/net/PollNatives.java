package dev.belljar.vm.jdk.net;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Descriptor;
import dev.belljar.vm.host.DescriptorTable;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.EventPoll;
import dev.belljar.vm.host.HostNetwork;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.host.Selectable;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.ByteBuffer;
import java.util.List;

/** {@code epoll} and its wake-ups, under selectors, asynchronous channels and virtual threads. */
@NativesOf({"sun/nio/ch/EPoll", "sun/nio/ch/EventFD", "sun/nio/ch/IOUtil"})
final class PollNatives {
  // An event is two words: what happened, and to which descriptor.
  private static final int EVENT_SIZE = 2 * Integer.BYTES;

  private static final int ADD = 1;
  private static final int REMOVE = 2;
  private static final int DRAIN_SIZE = 64;

  private PollNatives() {}

  @Native
  static int eventSize() {
    return EVENT_SIZE;
  }

  @Native
  static int eventsOffset() {
    return 0;
  }

  @Native
  static int dataOffset() {
    return Integer.BYTES;
  }

  @Native
  static int create(GuestThread thread) {
    return SocketCalls.onNetwork(thread, HostNetwork::openPoll);
  }

  /** Returns the errno. */
  @Native
  static int ctl(GuestThread thread, int pollFd, int operation, int fd, int events) {
    DescriptorTable descriptors = thread.isolate().host().descriptors();
    try (var _ = thread.blocking()) {
      EventPoll poll = descriptors.get(pollFd, EventPoll.class, Errno.EINVAL);
      Selectable member = descriptors.get(fd, Selectable.class, Errno.EPERM);
      if (poll.contains(member) == (operation == ADD)) {
        return (operation == ADD ? Errno.EEXIST : Errno.ENOENT).number();
      }
      if (operation == REMOVE) {
        poll.remove(member);
      } else {
        poll.watch(member, fd, events);
      }
      return 0;
    } catch (PosixException e) {
      return e.errno().number();
    }
  }

  @Native(name = "wait", descriptor = "(IJII)I")
  static int await(GuestThread thread, int pollFd, long address, int most, int timeout) {
    List<EventPoll.Event> ready =
        SocketCalls.call(
            thread, pollFd, EventPoll.class, poll -> poll.await(Math.max(most, 1), timeout));
    long slot = address;
    for (EventPoll.Event event : ready) {
      thread.memory.putInt(slot + eventsOffset(), event.events());
      thread.memory.putInt(slot + dataOffset(), event.fd());
      slot += EVENT_SIZE;
    }
    return ready.size();
  }

  @Native
  static int eventfd0(GuestThread thread) {
    return SocketCalls.onNetwork(thread, HostNetwork::openSignal);
  }

  @Native
  static int set0(GuestThread thread, int fd) {
    return write1(thread, fd, (byte) 1);
  }

  /** The end for reading is in the high half. */
  @Native
  static long makePipe(GuestThread thread, boolean blocking) {
    int[] ends = SocketCalls.onNetwork(thread, network -> network.openPipe(blocking));
    return (long) ends[0] << Integer.SIZE | ends[1];
  }

  @Native
  static int write1(GuestThread thread, int fd, byte value) {
    return SocketCalls.call(
        thread, fd, Descriptor.class, target -> target.write(ByteBuffer.wrap(new byte[] {value})));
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
    return Math.max(
        0,
        SocketCalls.call(
            thread, fd, Descriptor.class, source -> source.read(ByteBuffer.allocate(most))));
  }

  @Native(descriptor = "(Ljava/io/FileDescriptor;Z)V")
  static void configureBlocking(GuestThread thread, Handle fd, boolean blocking) {
    SocketCalls.run(
        thread, SocketCalls.number(fd), Selectable.class, member -> member.setBlocking(blocking));
  }
}
