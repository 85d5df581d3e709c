package dev.belljar.vm.host.file;

import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import org.jspecify.annotations.Nullable;

/**
 * A standard stream of a process that the guest has to itself, the host's or a client's: a
 * terminal, pipe, socket or file.
 */
public final class StandardStream extends OpenFile {
  private static final int STANDARD_ERROR = 2;

  /** In place of the number of a stream, for a client's {@code /dev/tty}. */
  private static final int CONTROLLING_TERMINAL = 3;

  // The local modes in a termios.
  private static final int LOCAL_MODES = 3;
  private static final int ECHO = 010;

  private final int stream;
  private final @Nullable ClientProcess client;
  private final boolean isReadByClient;
  private volatile boolean echoIsOff;

  private StandardStream(
      int stream, int fd, @Nullable ClientProcess client, BlockingCalls calls, FileLimits limits)
      throws PosixException {
    super(fd, calls, null, limits);
    this.stream = stream;
    this.client = client;
    isReadByClient = client != null && isTerminal();
  }

  /**
   * @param client null for the host's process
   */
  public static StandardStream of(
      int stream, @Nullable ClientProcess client, BlockingCalls calls, FileLimits limits)
      throws PosixException {
    if (client == null) return new StandardStream(stream, stream, null, calls, limits);
    try (SystemDescriptor original = client.useStream(stream)) {
      return new StandardStream(stream, copyOf(original.fd()), client, calls, limits);
    }
  }

  static StandardStream terminalOf(
      ClientProcess client, int flags, BlockingCalls calls, FileLimits limits)
      throws PosixException {
    return new StandardStream(
        CONTROLLING_TERMINAL, client.openTerminal(flags, calls), client, calls, limits);
  }

  @Override
  public int read(long pointer, int length, long position) throws PosixException {
    if (client == null || !isReadByClient || position != CURRENT)
      return super.read(pointer, length, position);
    byte[] bytes = client.readTerminal(fd(), length, calls);
    int count = Math.min(bytes.length, length);
    Raw.copy(bytes, pointer, count);
    return count;
  }

  /** Returns whether the terminal showed what is typed until now. */
  public boolean setEcho(boolean on) throws PosixException {
    int[] settings = terminalSettings();
    boolean before = (settings[LOCAL_MODES] & ECHO) != 0;
    settings[LOCAL_MODES] = settings[LOCAL_MODES] & ~ECHO | (on ? ECHO : 0);
    Libc.TCSETATTR.call(fd(), 0, settings);
    echoIsOff = !on && (before || echoIsOff);
    return before;
  }

  @Override
  protected boolean isStandardStream() {
    return true;
  }

  /**
   * When the guest closes the stream, whoever is at its other end must find out. The process keeps
   * standard error, to say how the guest ended.
   */
  @Override
  protected void dispose() throws PosixException {
    try {
      if (echoIsOff) setEcho(true);
      if (stream >= STANDARD_ERROR || calls.isCancelled()) return;
      if (client != null) client.closeStream(stream);
      else redirectToNothing(fd());
    } finally {
      super.dispose();
    }
  }
}
