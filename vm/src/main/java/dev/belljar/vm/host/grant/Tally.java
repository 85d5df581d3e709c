package dev.belljar.vm.host.grant;

import dev.belljar.vm.posix.PosixException;

/** Counts things of one kind that the kernel holds for a guest, and refuses more than a limit. */
public final class Tally {
  private final String things;
  private final long limit;
  private final int errno;
  private long count;

  /**
   * @param things what is counted, in the plural
   * @param errno how the system reports that there are too many
   */
  public Tally(String things, long limit, int errno) {
    this.things = things;
    this.limit = limit;
    this.errno = errno;
  }

  public synchronized boolean isFull() {
    return count >= limit;
  }

  public synchronized void take() throws PosixException {
    if (isFull())
      throw PosixException.refused(errno, "the isolate's limit is " + limit + " " + things);
    count++;
  }

  /** Takes at most half of what is left, so that later takers get some. Returns how many. */
  public synchronized int takeShare(int wanted) {
    int share = Math.clamp((limit - count) / 2, 0, wanted);
    count += share;
    return share;
  }

  public synchronized void giveBack(int number) {
    count -= number;
  }
}
