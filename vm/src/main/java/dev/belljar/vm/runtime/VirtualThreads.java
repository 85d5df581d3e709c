package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import jdk.internal.misc.CarrierThread;

/**
 * Runs an isolate's virtual threads, each on a virtual thread of the host's. Their scheduler is the
 * isolate's own, so its carriers have the stack that a guest needs, and their clocks are the
 * guest's.
 *
 * <p>What the threads hold in the host is charged to a budget as large as the heap. A thread pays
 * for a small part of its stack at first, and for more as it goes deeper.
 */
final class VirtualThreads {
  /** The bytes of its stack that a thread may use before it pays for more. */
  static final long FIRST_GRANT = 2 << 10;

  /**
   * What is charged for a thread's host objects, and for the first page of its stack and that
   * page's page table.
   */
  private static final long THREAD_COST = 8 << 10;

  /**
   * What is charged for each byte of guest stack: itself, and the host frames that are saved while
   * it waits.
   */
  private static final long STACK_COST = 4;

  private static final int STACKS_PER_MAPPING = 64;

  /** The most threads that a {@link ForkJoinPool} can have. */
  private static final int MAX_CARRIERS = 0x7fff;

  private final Isolate isolate;
  private final long stackSize;
  private final long stride;
  private final ForkJoinPool scheduler;
  private final ThreadFactory factory;
  private final List<Long> mappings = new ArrayList<>();
  private final Deque<Long> freeStacks = new ArrayDeque<>();
  private long budget;

  /**
   * @param stackSize the bytes of each thread's guest stack
   */
  VirtualThreads(Isolate isolate, long stackSize) {
    this.isolate = isolate;
    this.stackSize = stackSize;
    this.stride = Pages.roundUp(stackSize + GuestThread.STACK_SLACK);
    this.budget = isolate.heap().max();
    // More carriers stand in for those that are blocked in system calls.
    int most = Math.min(isolate.options().maxThreads(), MAX_CARRIERS);
    this.scheduler =
        new ForkJoinPool(
            Math.min(Runtime.getRuntime().availableProcessors(), most),
            MeteredCarrier::new,
            null,
            /* asyncMode= */ true,
            0,
            most,
            1,
            _ -> true,
            30,
            TimeUnit.SECONDS);
    this.factory = Carrier.virtualThreadsOf(scheduler);
  }

  Thread newHostThread(Runnable body) {
    return factory.newThread(body);
  }

  /** The stack for a new thread, or zero if the isolate may have no more. */
  synchronized long takeStack() {
    if (budget < costOf(FIRST_GRANT) || (freeStacks.isEmpty() && !mapMoreStacks())) return 0;
    budget -= costOf(FIRST_GRANT);
    return freeStacks.pop();
  }

  private boolean mapMoreStacks() {
    try {
      long length = STACKS_PER_MAPPING * stride;
      mappings.add(Pages.reserve(length, length));
    } catch (PosixException noAddressSpace) {
      return false;
    }
    for (int i = 0; i < STACKS_PER_MAPPING; i++) freeStacks.push(mappings.getLast() + i * stride);
    return true;
  }

  /**
   * Returns how much of its stack a thread may use from now on, which is no more if that is too
   * dear.
   */
  synchronized long extendGrant(long granted, long needed) {
    long wanted = Math.min(stackSize, Math.max(2 * granted, needed));
    long price = costOf(wanted) - costOf(granted);
    if (price > budget) return granted;
    budget -= price;
    return wanted;
  }

  synchronized void releaseStack(long stack, long granted) {
    // A pooled stack keeps only its first page, which the next thread pays for.
    if (granted > FIRST_GRANT) Pages.release(stack + Pages.SIZE, stride - Pages.SIZE);
    budget += costOf(granted);
    freeStacks.push(stack);
  }

  private static long costOf(long granted) {
    return THREAD_COST + STACK_COST * granted;
  }

  /** All threads must have ended. */
  synchronized void close() {
    scheduler.shutdownNow();
    for (long mapping : mappings) Pages.unmap(mapping, STACKS_PER_MAPPING * stride);
    mappings.clear();
  }

  /** The host finds another carrier for a blocked one only if that is a {@link CarrierThread}. */
  private final class MeteredCarrier extends CarrierThread {
    MeteredCarrier(ForkJoinPool pool) {
      super(pool);
      setName("belljar-carrier");
      // No constructor that a subclass can call takes a stack size.
      Object holder =
          Raw.UNSAFE.getReference(this, Raw.UNSAFE.objectFieldOffset(Thread.class, "holder"));
      Raw.UNSAFE.putLong(
          holder,
          Raw.UNSAFE.objectFieldOffset(holder.getClass(), "stackSize"),
          Carrier.stackFor(stackSize));
    }

    @Override
    public void run() {
      try (var _ = isolate.meter().metering(this)) {
        super.run();
      }
    }
  }
}
