package dev.belljar.grading.room;

import java.util.concurrent.Semaphore;

/** An amount of memory that jobs take shares of, in the order in which they ask. */
public final class Allotment {
  /** Closing it gives the memory back. */
  public interface Share extends AutoCloseable {
    @Override
    void close();
  }

  private final int mebibytes;
  private final Semaphore free;

  public Allotment(long bytes) {
    mebibytes = Math.clamp(bytes >> 20, 1, Integer.MAX_VALUE);
    free = new Semaphore(mebibytes, /* fair= */ true);
  }

  long bytes() {
    return (long) mebibytes << 20;
  }

  /** Waits until there is room. Whoever asks for more than there is gets all, and so runs alone. */
  public Share take(long bytes) throws InterruptedException {
    int share = Math.clamp(Math.ceilDiv(bytes, 1 << 20), 0, mebibytes);
    free.acquire(share);
    return () -> free.release(share);
  }
}
