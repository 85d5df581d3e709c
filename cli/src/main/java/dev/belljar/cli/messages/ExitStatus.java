package dev.belljar.cli.messages;

/** The exit statuses that do not come from the guest. */
public final class ExitStatus {
  /** As {@code java} ends after a bad option. */
  public static final int BAD_USAGE = 1;

  /** As {@code java} ends when {@code main} throws. */
  public static final int THREW = 1;

  /** {@code EX_SOFTWARE} of sysexits.h. */
  public static final int CRASHED = 70;

  /** As {@code timeout} ends when the time is up. */
  public static final int KILLED = 124;

  private ExitStatus() {}
}
