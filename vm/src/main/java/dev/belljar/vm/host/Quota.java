package dev.belljar.vm.host;

/** A number of bytes that an isolate may use up and never gets back. */
final class Quota {
  private final long limit;
  private long used;

  Quota(long limit) {
    this.limit = limit;
  }

  boolean isUnlimited() {
    return limit == Long.MAX_VALUE;
  }

  /** Takes as much of the wanted amount as is left, and returns how much that was. */
  synchronized long takeUpTo(long wanted) {
    long granted = Math.min(wanted, limit - used);
    used += granted;
    return granted;
  }

  /** Takes the whole amount or nothing. */
  synchronized void take(long wanted) throws PosixException {
    if (isUnlimited()) {
      return;
    }
    if (wanted > limit - used) {
      throw exceeded();
    }
    used += wanted;
  }

  PosixException exceeded() {
    return PosixException.refused(Errno.EDQUOT, "the isolate's limit is " + limit + " bytes");
  }
}
