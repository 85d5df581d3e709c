package dev.belljar.vm.host.net;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;

/** An {@code epoll} instance. Its events carry the guest's numbers for their descriptors. */
public final class EventPoll extends SystemDescriptor {
  public static final int ADD = 1;
  public static final int REMOVE = 2;

  /** An event is a word of flags and then its data. Only x86-64 packs the two. */
  public static final int DATA_OFFSET = System.getProperty("os.arch").equals("amd64") ? 4 : 8;

  public static final int EVENT_SIZE = DATA_OFFSET + Long.BYTES;

  EventPoll(BlockingCalls calls) throws PosixException {
    super((int) Libc.EPOLL_CREATE1.call(CLOSE_ON_EXEC), calls);
  }

  /**
   * @param data what the member's events are to carry
   */
  public void control(int operation, int systemFd, int events, int data) throws PosixException {
    Libc.EPOLL_CTL.call(
        fd(),
        operation,
        systemFd,
        Libc.struct(EVENT_SIZE).putInt(events).putInt(DATA_OFFSET, data));
  }

  /** Waits until some member is ready or the time is up, and returns how many events it wrote. */
  public int await(long pointer, int most, int timeoutMillis) throws PosixException {
    return (int)
        calls.run(this, () -> Libc.EPOLL_WAIT.callDirectly(fd(), pointer, most, timeoutMillis));
  }
}
