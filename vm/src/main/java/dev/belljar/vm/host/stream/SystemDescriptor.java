package dev.belljar.vm.host.stream;

import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.ByteBuffer;
import java.util.List;

/** One of the system's own descriptors. Subclasses add what only files or sockets can do. */
public class SystemDescriptor extends Descriptor {
  // The events of poll and epoll.
  public static final int READABLE = 1;
  public static final int WRITABLE = 4;

  /** As a timeout. */
  public static final long FOREVER = -1;

  /** {@code O_CLOEXEC}. Every descriptor has it, so that no other guest's child inherits one. */
  public static final int CLOSE_ON_EXEC = 02000000;

  public static final int NON_BLOCKING = 04000;

  /** The highest of the standard streams. */
  private static final int STANDARD_ERROR = 2;

  private static final int READ_WRITE = 2;
  private static final int F_DUPFD_CLOEXEC = 1030;
  private static final int FIONREAD = 0x541B;
  private static final int FIONBIO = 0x5421;
  private static final int POLL_ENTRY_SIZE = 8;
  private static final int TERMIOS_WORDS = 16;

  protected final BlockingCalls calls;
  private final int fd;

  /**
   * Whether the guest wants calls to block. Another process may change the mode of a stream that it
   * shares.
   */
  private volatile boolean blocking = true;

  /** Set by the guest just before it closes a channel on which other threads are blocked. */
  volatile boolean closing;

  public SystemDescriptor(int fd, BlockingCalls calls) {
    this.fd = fd;
    this.calls = calls;
  }

  /** Returns the ends for reading and for writing, in that order. */
  public static List<SystemDescriptor> pipe(BlockingCalls calls) throws PosixException {
    int[] ends = new int[2];
    Libc.PIPE2.call(ends, CLOSE_ON_EXEC);
    return List.of(new SystemDescriptor(ends[0], calls), new SystemDescriptor(ends[1], calls));
  }

  /** A second number for what the system has open under the first. */
  public static int copyOf(int fd) throws PosixException {
    return (int) Libc.FCNTL.call(fd, F_DUPFD_CLOEXEC, STANDARD_ERROR + 1);
  }

  /** Closes what a number refers to but keeps the number, lest the system give it to a file. */
  public static void redirectToNothing(int fd) throws PosixException {
    long nothing = Libc.OPENAT.call(0, new CString("/dev/null"), READ_WRITE | CLOSE_ON_EXEC);
    Libc.DUP3.callQuietly(nothing, fd, fd > STANDARD_ERROR ? CLOSE_ON_EXEC : 0);
    Libc.CLOSE.callQuietly(nothing);
  }

  /** The system's number. It is good only while the caller is a user. */
  public final int fd() {
    return fd;
  }

  /** The system's number for what tells whether this is ready. */
  public int pollableFd() {
    return fd();
  }

  @Override
  public int read(long pointer, int length, long position) throws PosixException {
    return transfer(
        position == CURRENT ? Libc.READ : Libc.PREAD, READABLE, pointer, length, position);
  }

  @Override
  public int write(long pointer, int length, long position) throws PosixException {
    return transfer(
        position == CURRENT ? Libc.WRITE : Libc.PWRITE, WRITABLE, pointer, length, position);
  }

  private int transfer(Libc function, int event, long pointer, int length, long position)
      throws PosixException {
    if (isRegularFile()) return (int) function.callDirectly(fd, pointer, length, position);
    return (int) retry(event, () -> function.callDirectly(fd, pointer, length, position));
  }

  /** Makes a call, and waits for the event between attempts if the guest wants calls to block. */
  protected final long retry(int event, BlockingCalls.Attempt attempt) throws PosixException {
    while (true) {
      try {
        return calls.run(this, attempt);
      } catch (PosixException e) {
        if (e.errno() != Errno.EAGAIN || !blocking) throw e;
        await(event, FOREVER);
      }
    }
  }

  /**
   * @param vectors the pointer and the length of each buffer in turn
   */
  public long read(long[] vectors) throws PosixException {
    return call(Libc.READV, fd(), vectors, vectors.length / 2);
  }

  /** See {@link #read(long[])}. */
  public long write(long[] vectors) throws PosixException {
    return call(Libc.WRITEV, fd(), vectors, vectors.length / 2);
  }

  @Override
  public long available() throws PosixException {
    int[] count = new int[1];
    Libc.IOCTL.call(fd(), FIONREAD, count);
    return count[0];
  }

  public boolean isRegularFile() {
    return false;
  }

  public final boolean isTerminal() {
    try {
      terminalSettings();
      return true;
    } catch (PosixException e) {
      return false;
    }
  }

  /** The words of its {@code termios}. */
  protected final int[] terminalSettings() throws PosixException {
    int[] settings = new int[TERMIOS_WORDS];
    Libc.TCGETATTR.call(fd, settings);
    return settings;
  }

  @Override
  public final boolean mayBlock() {
    return blocking && !isRegularFile();
  }

  public final void setBlocking(boolean wanted) throws PosixException {
    if (!isShared()) Libc.IOCTL.call(fd, FIONBIO, new int[] {wanted ? 0 : 1});
    blocking = wanted || isStandardStream();
  }

  /** Whether the descriptor was inherited as one of the three streams of a process. */
  protected boolean isStandardStream() {
    return fd <= STANDARD_ERROR;
  }

  /** Whether others rely on its mode in the system, which the guest then cannot change. */
  protected boolean isShared() {
    return isStandardStream();
  }

  /** Waits for any of the events, and returns those that came, with errors and hang-ups. */
  public final int await(int events, long timeoutMillis) throws PosixException {
    return awaitAny(List.of(this), events, timeoutMillis);
  }

  /** Like {@link #await}, for several descriptors of one isolate. */
  public static int awaitAny(List<SystemDescriptor> members, int events, long timeoutMillis)
      throws PosixException {
    ByteBuffer entries = Libc.struct(members.size() * POLL_ENTRY_SIZE);
    for (SystemDescriptor member : members)
      entries.putInt(member.pollableFd()).putShort((short) events).putShort((short) 0);
    int timeout = Math.clamp(timeoutMillis, -1, Integer.MAX_VALUE);
    members.getFirst().call(Libc.POLL, entries, members.size(), timeout);
    int happened = 0;
    for (int end = POLL_ENTRY_SIZE; end <= entries.capacity(); end += POLL_ENTRY_SIZE)
      happened |= entries.getShort(end - Short.BYTES);
    return happened;
  }

  /** Makes calls that start from now on fail as interrupted. The number stays taken. */
  public final void prepareToClose() {
    closing = true;
  }

  /** Makes a call on this descriptor that may block. */
  public final long call(Libc function, Object... arguments) throws PosixException {
    return calls.run(this, () -> function.callOnce(arguments));
  }

  /** The host's standard streams stay open, since the system would give their numbers to files. */
  @Override
  protected void dispose() throws PosixException {
    if (fd > STANDARD_ERROR) Libc.CLOSE.callOnce(fd);
  }
}
