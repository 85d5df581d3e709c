package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import jdk.internal.misc.CarrierThread;

/**
 * Runs an isolate's virtual threads on virtual threads of the host's. Their scheduler is the
 * isolate's own, so its carriers have the stack that a guest needs, and their clocks are the
 * guest's.
 *
 * <p>A thread that has been started is at first only an entry in a queue. A <em>worker</em>, which
 * is a {@link GuestThread} with a stack and a host thread, runs one entry after another to its end.
 * So only threads that block need a worker each.
 *
 * <p>Invariant: while the queue has entries, a <em>spare</em> worker waits for a carrier.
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

  /** A worker then ends, so that threads that have been woken get its carrier. */
  private static final int THREADS_PER_WORKER = 256;

  /** A guest's {@code Thread} that has yet to run, and what a worker is to do for it. */
  private static final class Unstarted {
    @Ref int object;
    final Consumer<GuestThread> life;

    Unstarted(@Ref int object, Consumer<GuestThread> life) {
      this.object = object;
      this.life = life;
    }
  }

  /** The most threads that a {@link ForkJoinPool} can have. */
  private static final int MAX_CARRIERS = 0x7fff;

  private final Isolate isolate;
  private final long stackSize;
  private final long stride;
  private final ForkJoinPool scheduler;
  private final ThreadFactory factory;
  private final List<Long> mappings = new ArrayList<>();
  private final Deque<Long> freeStacks = new ArrayDeque<>();
  private final Queue<Unstarted> unstarted = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean hasSpare = new AtomicBoolean();
  private final AtomicInteger alive = new AtomicInteger();

  /** What is left for the threads that are alive, once their deeper stacks are paid for. */
  private volatile long budget;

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

  int alive() {
    return alive.get();
  }

  /** Returns false if the isolate may have no more. */
  boolean start(@Ref int object, Consumer<GuestThread> life) {
    int count = alive.incrementAndGet();
    if (count > Threads.MAX_VIRTUAL || count * costOf(FIRST_GRANT) > budget) {
      alive.decrementAndGet();
      return false;
    }
    unstarted.add(new Unstarted(object, life));
    keepSpare();
    return true;
  }

  private void keepSpare() {
    if (hasSpare.get() || unstarted.isEmpty() || !hasSpare.compareAndSet(false, true)) return;
    if (!isolate.threads().startWorker(this, this::work))
      isolate.kill("the host has no stack for another virtual thread");
  }

  private void work(GuestThread worker) {
    hasSpare.set(false);
    // A deep stack is given back with its worker. How deep it goes depends on what is compiled,
    // which must not change a deterministic schedule.
    int most = isolate.isDeterministic() ? 1 : THREADS_PER_WORKER;
    for (int i = 0; i < most && worker.stackSize() == FIRST_GRANT; i++) {
      Unstarted next = unstarted.poll();
      if (next == null) return;
      worker.threadObject = next.object;
      keepSpare();
      try (var _ = worker.scope()) {
        next.life.accept(worker);
      }
      alive.decrementAndGet();
      worker.threadObject = 0;
      worker.permit.set(false);
    }
  }

  /** The world must be stopped. */
  void updateRoots(IntUnaryOperator update) {
    for (Unstarted each : unstarted) each.object = update.applyAsInt(each.object);
  }

  Thread newHostThread(Runnable body) {
    return factory.newThread(body);
  }

  /** The stack for a new worker, or zero if the host has no address space left. */
  synchronized long takeStack() {
    return freeStacks.isEmpty() && !mapMoreStacks() ? 0 : freeStacks.pop();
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
    if (price > budget - alive.get() * costOf(FIRST_GRANT)) return granted;
    budget -= price;
    return wanted;
  }

  synchronized void releaseStack(long stack, long granted) {
    // A pooled stack keeps only its first page, which the next thread pays for.
    if (granted > FIRST_GRANT) Pages.release(stack + Pages.SIZE, stride - Pages.SIZE);
    budget += costOf(granted) - costOf(FIRST_GRANT);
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
