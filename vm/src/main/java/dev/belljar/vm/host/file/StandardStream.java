package dev.belljar.vm.host.file;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;

/**
 * A standard stream of a process that the guest has to itself: a terminal, pipe, socket or file.
 */
public final class StandardStream extends OpenFile {
  private static final int STANDARD_ERROR = 2;

  // The local modes in a termios.
  private static final int LOCAL_MODES = 3;
  private static final int ECHO = 010;

  private volatile boolean echoIsOff;

  public StandardStream(int fd, BlockingCalls calls, FileLimits limits) throws PosixException {
    super(fd, calls, null, limits);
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

  /**
   * When the guest closes the stream, whoever is at its other end must find out. The host keeps
   * standard error, to say how the guest ended.
   */
  @Override
  protected void dispose() throws PosixException {
    if (echoIsOff) setEcho(true);
    if (fd() < STANDARD_ERROR && !calls.isCancelled()) {
      int flags = OpenFlags.READ_WRITE | CLOSE_ON_EXEC;
      long nothing = Libc.OPENAT.call(GuestPath.WORKING_DIRECTORY, new CString("/dev/null"), flags);
      Libc.DUP3.callQuietly(nothing, fd(), 0);
      Libc.CLOSE.callQuietly(nothing);
    }
    super.dispose();
  }
}
