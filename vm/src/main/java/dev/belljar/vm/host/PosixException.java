package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.file.FileSystemException;

/** A failed call. The natives turn it into the exception that the guest's API would throw. */
public final class PosixException extends Exception {
  private static final long serialVersionUID = 1;

  private final Errno errno;
  private final String reason;
  private final boolean refusal;

  public PosixException(Errno errno) {
    this(errno, errno.text(), false);
  }

  private PosixException(Errno errno, String reason, boolean refusal) {
    super(reason, null, false, false);
    this.errno = errno;
    this.reason = reason;
    this.refusal = refusal;
  }

  /** A failure of the host's own call. */
  static PosixException of(IOException failure) {
    Errno errno = Errno.of(failure);
    String text =
        failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
    return new PosixException(
        errno, errno == Errno.EIO && text != null ? text : errno.text(), false);
  }

  /** A failure for which the host's library has the very words that the guest's would have. */
  static PosixException worded(String reason) {
    return new PosixException(Errno.EIO, reason, false);
  }

  /** A call that lacks a grant, given as it is written on the command line. */
  static PosixException denied(String grant) {
    return refused(Errno.EACCES, "needs " + grant);
  }

  /** A call that Belljar turns down, where the system might not have. */
  public static PosixException refused(Errno errno, String why) {
    return new PosixException(errno, errno.text() + ": " + why, true);
  }

  public Errno errno() {
    return errno;
  }

  /** The words for the guest. They never hold a path that the guest did not give. */
  public String reason() {
    return reason;
  }

  /** Whether the reason says more than the errno does, and so must reach the guest as text. */
  public boolean isRefusal() {
    return refusal;
  }
}
