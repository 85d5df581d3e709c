package dev.belljar.vm.host.grant;

import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;

/** A number of bytes that may be used up. */
public final class Quota {
  private final long limit;
  private final String holder;
  private long used;

  /**
   * @param holder whose limit it is, as the guest is told: "isolate" or "call"
   */
  public Quota(long limit, String holder) {
    this.limit = limit;
    this.holder = holder;
  }

  boolean isUnlimited() {
    return limit == Long.MAX_VALUE;
  }

  long left() {
    return limit - used;
  }

  boolean isUnused() {
    return used == 0;
  }

  void forgiveAllBut(long bytes) {
    used = Math.min(used, bytes);
  }

  void use(long bytes) {
    used += bytes;
  }

  PosixException exceeded(String setting) {
    return PosixException.refused(
        Errno.EDQUOT, "the " + holder + "'s limit is " + limit + " bytes (" + setting + ")");
  }
}
