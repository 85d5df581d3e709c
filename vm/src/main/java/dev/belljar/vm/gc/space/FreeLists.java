package dev.belljar.vm.gc.space;

import dev.belljar.vm.memory.Raw;

/**
 * An old space whose objects do not move. A sweep finds the holes between them, and new objects go
 * into those before the space grows. The lists are on the host's side, where no guest can cut them.
 */
public final class FreeLists {
  /** So much is swept at a time. */
  private static final long SWEEP_STEP = 256 << 10;

  /** A hole takes the host a few bytes, so past one for this many of the space, small ones wait. */
  private static final long BYTES_PER_HOLE = 128;

  private static final long SMALL_HOLE = 256;

  private final Metadata heap;
  private final Space space;
  private Holes holes = new Holes();

  // What is left to sweep, and where the hole that is being measured starts.
  private long swept;
  private long sweepEnd;
  private long holeStart;

  /** The bytes in holes when the sweep began, which it has yet to find again. */
  private long forgotten;

  public FreeLists(Metadata heap, Space space) {
    this.heap = heap;
    this.space = space;
  }

  /** The bytes below the top of the space that are known not to be in use. */
  public synchronized long freeBytes() {
    return Math.max(holes.bytes(), forgotten);
  }

  /** The bytes that objects could take now, if they all fitted. */
  public synchronized long availableBytes() {
    return holes.bytes() + Math.max(0, space.end() - space.top());
  }

  /** The address of zeroed bytes in a hole, or zero. */
  public synchronized long allocateInHole(long size) {
    Buffer hole = new Buffer();
    if (!takeAtMost(hole, size, size)) return 0;
    Raw.zero(heap.memory.base() + hole.top, size);
    return hole.top;
  }

  /** One worker's way into the space. It takes holes by the handful, to spare the lock. */
  public Destination newDestination() {
    return new Destination() {
      private final Holes own = new Holes();

      @Override
      public boolean fill(Buffer buffer, long least, long wanted) {
        return own.take(buffer, least) || lend(buffer, own, least, wanted);
      }

      @Override
      public void retire(Buffer buffer) {
        own.giveBack(buffer);
      }

      @Override
      public void leave() {
        takeBack(own);
      }
    };
  }

  /** Fills the buffer, and lends the worker more holes until it has the wanted bytes in all. */
  private synchronized boolean lend(Buffer buffer, Holes borrower, long least, long wanted) {
    if (!takeAtMost(buffer, least, wanted)) return space.fill(buffer, least, wanted);
    Buffer hole = new Buffer();
    long lent = buffer.end - buffer.top;
    while (lent < wanted && takeAtMost(hole, least, wanted)) {
      lent += hole.end - hole.top;
      borrower.giveBack(hole);
    }
    return true;
  }

  private boolean takeAtMost(Buffer buffer, long least, long most) {
    if (!holes.take(buffer, least)) return false;
    long end = Math.min(buffer.end, buffer.top + most);
    holes.add(end, buffer.end);
    buffer.end = end;
    return true;
  }

  private synchronized void takeBack(Holes borrower) {
    Buffer hole = new Buffer();
    while (borrower.take(hole, Holes.SMALLEST)) holes.giveBack(hole);
  }

  /**
   * For when marking is complete. Until the sweep has ended, only what it has found is handed out.
   */
  public synchronized void beginSweep() {
    forgotten = holes.bytes();
    holes = new Holes();
    // What is allocated at the top meanwhile is not marked, and must not share a card with the
    // rest.
    space.setTop(CardTable.roundUp(space.top()));
    swept = space.start();
    sweepEnd = space.top();
    holeStart = swept;
    heap.starts.beginSweep(swept, sweepEnd);
  }

  /** Reads only the live map. Returns false if nothing was left to sweep. */
  public synchronized boolean sweepSome() {
    if (swept == sweepEnd) return false;
    long end = Math.min(swept + SWEEP_STEP, sweepEnd);
    heap.starts.sweepTo(swept, end);
    boolean keepsSmall = holes.count() < space.used() / BYTES_PER_HOLE;
    for (long object = swept;
        (object = heap.live.nextLive(object, end)) < end;
        object = holeStart) {
      if (keepsSmall || object - holeStart >= SMALL_HOLE) holes.add(holeStart, object);
      holeStart = heap.live.nextDead(object, end);
    }
    swept = end;
    if (swept == sweepEnd) finishSweep();
    return true;
  }

  /**
   * Does not wait for the collector's thread to find so many free bytes. Returns whether it had to
   * sweep.
   */
  public synchronized boolean sweepUntil(long bytes) {
    boolean hasSwept = false;
    while (holes.bytes() < bytes && sweepSome()) hasSwept = true;
    return hasSwept;
  }

  private void finishSweep() {
    if (!space.tryLowerTop(sweepEnd, holeStart)) holes.add(holeStart, sweepEnd);
    forgotten = 0;
    heap.starts.endSweep();
  }
}
