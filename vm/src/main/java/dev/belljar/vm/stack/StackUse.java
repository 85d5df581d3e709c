package dev.belljar.vm.stack;

import java.util.concurrent.atomic.AtomicLong;

/** How deep the stacks of an isolate's living threads have been, to within a sixteenth. */
public final class StackUse {
  /** A thread that stays below this depth is not counted. */
  public static final long FIRST_MARK = 64 << 10;

  private final AtomicLong now = new AtomicLong(FIRST_MARK);
  private final AtomicLong peak = new AtomicLong(FIRST_MARK);

  public static long markAbove(long depth) {
    return depth + Math.max(FIRST_MARK, depth / 16);
  }

  public void add(long bytes) {
    peak.accumulateAndGet(now.addAndGet(bytes), Math::max);
  }

  public long peak() {
    return peak.get();
  }
}
