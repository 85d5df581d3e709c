package dev.belljar.vm.gc.plan;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.gc.ConcurrentPhase;
import dev.belljar.vm.gc.ConcurrentPhase.State;
import dev.belljar.vm.gc.Crew;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.Roots;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a concurrent collection in order: phases on the engine's collector threads, and
 * pauses on a thread of the guest's.
 *
 * <p>Phases run in short slices, so that isolates share the threads fairly. Invariant: a slice
 * holds the lock, and so does every pause, the young ones included. So only the guest changes the
 * heap under a slice, and no object moves.
 */
final class Cycle {
  private static final long SLICE_NANOS = 10_000_000;

  /** What a thread of the guest's does at a time, which stalls it for as long. */
  private static final long ASSIST_NANOS = 500_000;

  /** One step of a cycle. */
  sealed interface Step {}

  /**
   * @param work goes on until it is told that its time is up, and returns whether it is done
   */
  record Phase(String name, Predicate<BooleanSupplier> work) implements Step {}

  record Stop(Consumer<Roots> work) implements Step {}

  private final Crew crew;
  private final Heap heap;
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Deque<Step> steps = new ArrayDeque<>();
  private final List<ConcurrentPhase> unreported = new ArrayList<>();

  /** The first of the steps, for those who do not hold the lock. */
  private volatile @Nullable Step next;

  private @Nullable ConcurrentPhase whole;
  private @Nullable ConcurrentPhase current;
  private long number;
  private boolean closed;

  Cycle(Crew crew, Heap heap) {
    this.crew = crew;
    this.heap = heap;
  }

  boolean isRunning() {
    return next != null;
  }

  long number() {
    return number;
  }

  /** Gives the cycle its number, which a first pause may need before {@link #start}. */
  void open(String name) {
    number = heap.history().nextNumber();
    whole = begin(name, true);
  }

  void start(Step... all) {
    Collections.addAll(steps, all);
    // So that listeners hear of the end even if the guest collects no more.
    steps.add(new Stop(_ -> whole = end(whole, State.COMPLETED)));
    enterStep();
  }

  private void enterStep() {
    next = steps.peek();
    if (next instanceof Phase phase) current = begin(phase.name, false);
  }

  private void leaveStep() {
    current = end(current, State.COMPLETED);
    steps.poll();
    enterStep();
  }

  /** The caller must undo what the steps have done. */
  void abort() {
    current = end(current, State.ABORTED);
    whole = end(whole, State.ABORTED);
    steps.clear();
    next = null;
  }

  private ConcurrentPhase begin(String name, boolean isWhole) {
    var phase = new ConcurrentPhase(number, name, isWhole, State.BEGUN, System.nanoTime(), 0);
    unreported.add(phase);
    return phase;
  }

  /** Returns null, for the field that held the phase. */
  private @Nullable ConcurrentPhase end(@Nullable ConcurrentPhase phase, State state) {
    if (phase == null) return null;
    long start = phase.startNanos();
    unreported.add(
        new ConcurrentPhase(
            number, phase.name(), phase.isWholeCycle(), state, start, System.nanoTime() - start));
    return null;
  }

  /** Tells the listeners what has happened. The world must be stopped. */
  void report() {
    for (ConcurrentPhase phase : unreported) heap.history().add(phase, heap.usage());
    unreported.clear();
  }

  /** Runs the pause that is next, if one is. The world must be stopped. */
  void runStop(Roots roots) {
    if (!(next instanceof Stop stop)) return;
    stop.work.accept(roots);
    if (steps.peek() == stop) leaveStep();
    report();
  }

  /** Keeps the collector threads off the heap until the region is closed. */
  Region suspend() {
    waiting.incrementAndGet();
    lock.lock();
    waiting.decrementAndGet();
    return this::resume;
  }

  private void resume() {
    boolean goesOn = !closed && lock.getHoldCount() == 1 && !crew.hasEnded();
    lock.unlock();
    if (goesOn && next instanceof Stop) crew.requestPause();
    if (goesOn && next instanceof Phase && !scheduled.getAndSet(true)) crew.execute(this::runSlice);
  }

  /** Never waits for the lock: whoever has it or wants it will schedule the next slice. */
  private void runSlice() {
    scheduled.set(false);
    if (waiting.get() > 0 || !lock.tryLock()) return;
    try {
      long deadline = System.nanoTime() + SLICE_NANOS;
      work(() -> waiting.get() > 0 || System.nanoTime() - deadline > 0);
    } finally {
      resume();
    }
  }

  /** Has a running thread of the guest's do some of the work. */
  void assist() {
    try (var _ = suspend()) {
      long deadline = System.nanoTime() + ASSIST_NANOS;
      work(() -> System.nanoTime() - deadline > 0);
    }
  }

  private void work(BooleanSupplier timeIsUp) {
    if (closed) return;
    // A phase that fails is not tried again while the isolate ends.
    closed = true;
    while (next instanceof Phase phase && phase.work.test(timeIsUp)) leaveStep();
    closed = false;
  }

  void close() {
    try (var _ = suspend()) {
      closed = true;
    }
  }
}
