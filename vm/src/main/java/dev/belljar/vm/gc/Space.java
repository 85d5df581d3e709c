package dev.belljar.vm.gc;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Pages;
import java.util.concurrent.atomic.AtomicLong;

/** A range of addresses that is filled from its start by moving a pointer. */
final class Space {
  private final AtomicLong top = new AtomicLong();
  private long start;
  private long end;

  /** Nothing from here on has been used, so it is still zero. */
  private long untouched;

  Space(long start, long end) {
    reset(start, end);
    untouched = start;
  }

  long start() {
    return start;
  }

  long top() {
    return top.get();
  }

  long end() {
    return end;
  }

  long used() {
    return top() - start;
  }

  long capacity() {
    return end - start;
  }

  boolean contains(long address) {
    return address >= start && address < top();
  }

  /** Takes bytes for any thread. Returns their address, or zero if they do not fit. */
  long claim(long size) {
    while (true) {
      long address = top.get();
      if (size > end - address) return 0;
      if (top.compareAndSet(address, address + size)) return address;
    }
  }

  /** Zeroes claimed bytes, without touching pages that the system has yet to commit. */
  void zero(Memory memory, long address, long size) {
    long dirty = Math.min(size, untouched - address);
    if (dirty <= 0) return;
    // An odd length lets the host use memset instead of storing one word at a time.
    UNSAFE.setMemory(null, memory.base() + address, dirty - 1, (byte) 0);
    UNSAFE.putByte(null, memory.base() + address + dirty - 1, (byte) 0);
  }

  // The rest is for a stopped world.

  void setTop(long address) {
    untouched = Math.max(untouched, Math.max(top(), address));
    top.set(address);
  }

  /** Gives back the pages that lie past both the address and the objects. */
  void releaseFrom(Memory memory, long address) {
    long first = Pages.roundUp(Math.max(address, top()));
    if (first >= untouched) return;
    // The last page may be another space's too.
    long last = Math.max(first, Pages.roundDown(untouched));
    memory.release(first, last);
    memory.fill(last, Math.max(0, untouched - last), (byte) 0);
    untouched = first;
  }

  void clear() {
    setTop(start);
  }

  void reset(long newStart, long newEnd) {
    start = newStart;
    end = newEnd;
    clear();
  }
}
