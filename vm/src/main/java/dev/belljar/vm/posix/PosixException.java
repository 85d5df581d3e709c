package dev.belljar.vm.posix;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failed call. The natives turn it into the exception that the guest's API would throw. */
public final class PosixException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errno;
  private final @Nullable String words;
  private final boolean refusal;

  /**
   * @param errno see {@link Errno}
   */
  public PosixException(int errno) {
    this(errno, null, false);
  }

  private PosixException(int errno, @Nullable String words, boolean refusal) {
    super(null, null, false, false);
    this.errno = errno;
    this.words = words;
    this.refusal = refusal;
  }

  /** A failure of the host's class library, or of an embedder's stream, in its own words. */
  public static PosixException of(IOException failure) {
    return new PosixException(Errno.EIO, failure.getMessage(), false);
  }

  /** A call that lacks a grant, given as it is written on the command line. */
  public static PosixException denied(String grant) {
    return refused(Errno.EACCES, "needs " + grant);
  }

  /** A call that Belljar turns down, where the system might not have. */
  public static PosixException refused(int errno, String why) {
    return new PosixException(errno, why, true);
  }

  public int errno() {
    return errno;
  }

  /** The words for the guest. They never hold a path that the guest did not give. */
  public String reason() {
    if (words != null && !refusal) return words;
    return Errno.describe(errno) + (refusal ? ": " + words : "");
  }

  /** Whether the reason says more than the errno does, and so must reach the guest as text. */
  public boolean isRefusal() {
    return refusal;
  }

  @Override
  public String getMessage() {
    return reason();
  }
}
