package dev.belljar.vm.jdk.io;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;

/** The codes by which the natives of channels tell the JDK to try again. */
public final class IoStatus {
  public static final int UNAVAILABLE = -2;
  public static final int INTERRUPTED = -3;

  private IoStatus() {}

  public static boolean isRetry(PosixException failure) {
    return failure.errno() == Errno.EINTR
        || failure.errno() == Errno.EINPROGRESS
        || failure.errno() == Errno.EAGAIN;
  }

  /** The status for a failure that {@link #isRetry}. */
  public static int of(PosixException failure) {
    return failure.errno() == Errno.EINTR ? INTERRUPTED : UNAVAILABLE;
  }
}
