package dev.belljar.cli;

/** The exit statuses that do not come from the guest. */
final class ExitStatus {
  /** As {@code java} ends after a bad option. */
  static final int BAD_USAGE = 1;

  /** As {@code java} ends when {@code main} throws. */
  static final int THREW = 1;

  /** {@code EX_SOFTWARE} of sysexits.h. */
  static final int CRASHED = 70;

  /** As {@code timeout} ends when the time is up. */
  static final int KILLED = 124;

  private ExitStatus() {}
}
