package dev.belljar.vm.gc.space;

import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.memory.Raw;
import java.util.concurrent.atomic.AtomicLong;

/** A range of addresses that is filled from its start by moving a pointer. */
public final class Space implements Destination {
  private final Memory memory;
  private final AtomicLong top = new AtomicLong();
  private long start;
  private long end;

  /** Nothing from here on has been used, so it is still zero. */
  private long untouched;

  public Space(Memory memory, long start, long end) {
    this.memory = memory;
    reset(start, end);
  }

  public long start() {
    return start;
  }

  public long top() {
    return top.get();
  }

  public long end() {
    return end;
  }

  public long used() {
    return top() - start;
  }

  public long capacity() {
    return end - start;
  }

  /** Takes zeroed bytes for any thread. Returns their address, or zero if they do not fit. */
  public long allocate(long size) {
    while (true) {
      long address = top.get();
      if (size > end - address) return 0;
      if (!top.compareAndSet(address, address + size)) continue;
      // Pages that the system has yet to commit stay untouched.
      Raw.zero(memory.base() + address, Math.min(size, untouched - address));
      return address;
    }
  }

  /** Frees the last bytes, unless a thread has taken more meanwhile. */
  boolean tryLowerTop(long expected, long address) {
    untouched = Math.max(untouched, expected);
    return top.compareAndSet(expected, address);
  }

  // The rest is for a stopped world.

  @Override
  public synchronized boolean fill(Buffer buffer, long least, long wanted) {
    long address = top();
    if (least > end - address) return false;
    buffer.set(address, Math.min(address + wanted, end));
    setTop(buffer.end);
    return true;
  }

  @Override
  public synchronized void retire(Buffer buffer) {
    if (buffer.end == top()) setTop(buffer.top);
    else Raw.zero(memory.base() + buffer.top, buffer.end - buffer.top);
    buffer.set(0, 0);
  }

  public void setTop(long address) {
    untouched = Math.max(untouched, Math.max(top(), address));
    top.set(address);
  }

  /** Gives back the pages that lie past both the address and the objects. */
  public void releaseFrom(long address) {
    long first = Pages.roundUp(Math.max(address, top()));
    if (first >= untouched) return;
    // The last page may be another space's too.
    long last = Math.max(first, Pages.roundDown(untouched));
    memory.release(first, last);
    memory.fill(last, Math.max(0, untouched - last), (byte) 0);
    untouched = first;
  }

  public void setEnd(long address) {
    end = address;
  }

  /** Empties the space, and gives it new bounds. */
  public void reset(long newStart, long newEnd) {
    start = newStart;
    end = newEnd;
    setTop(start);
  }
}
