package dev.belljar.vm.recording;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.explain.Inspection;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.outcome.Limit;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Observes one isolate. Its parts may be read once that has been closed. */
public final class Recorder implements IsolateListener {
  private static final long TICK_NANOS = 10_000_000;

  /** A tick looks at every thread, so with very many it comes less often. */
  private static final long NANOS_PER_THREAD = 2000;

  // About what examining a heap takes, and what may be spent on that.
  private static final long EXAMINATION_MILLIS = 250;
  private static final long EXAMINATION_MILLIS_PER_MIB = 15;
  private static final int SHARE_OF_RUN = 30;
  private static final long MILLIS_FOR_TROUBLE = 2000;

  private final HeapTimeline heap = new HeapTimeline();
  private final CycleHistory cycles = new CycleHistory();
  private final TimeProfile time = new TimeProfile();
  private final AllocationProfile allocation = new AllocationProfile();
  private final LoadHistory loads = new LoadHistory();
  private final Compilations compilations = new Compilations();
  private final Failures failures = new Failures();
  private final AtomicBoolean isEnding = new AtomicBoolean();
  private volatile List<Explanation> lastHeap = List.of();
  private volatile long duration;
  private volatile @Nullable Isolate observed;

  @Override
  public void created(Isolate isolate) {
    observed = isolate;
    isolate
        .heap()
        .history()
        .addListener(
            pause -> {
              heap.add(pause.startNanos() - isolate.startNanos(), pause);
              time.addPause(pause);
            });
    isolate.heap().history().addPhaseListener(cycles::add);
    Thread.ofPlatform().name("belljar-recorder").daemon().start(() -> tickUntilEnd(isolate));
  }

  private void tickUntilEnd(Isolate isolate) {
    long last = now();
    List<GuestThread> threads = List.of();
    while (!isEnding.get()) {
      LockSupport.parkNanos(TICK_NANOS + NANOS_PER_THREAD * threads.size());
      threads = isolate.threads().all();
      long now = now();
      // A collection is timed exactly, and leaves the spaces in disorder while it lasts.
      if (!isolate.safepoints().isStopping()) {
        heap.add(now, isolate.heap().usage());
        cycles.mapRegions(now, isolate.heap());
        time.tick(threads, now - last);
      }
      last = now;
    }
  }

  @Override
  public boolean takesSamples() {
    return true;
  }

  @Override
  public void sampled(GuestThread thread) {
    time.sample(thread);
  }

  @Override
  public void allocated(GuestThread thread, @Ref int object, long size) {
    allocation.add(thread, object, size);
  }

  @Override
  public Region needs(GuestThread thread, String name, Need need, String by) {
    return loads.reasons.needs(thread, name, need, by);
  }

  @Override
  public void loaded(GuestThread thread, VmClass type, @Nullable String source) {
    loads.add(thread, now(), type, source);
  }

  @Override
  public void unloaded(Isolate isolate, Set<VmClass> types, BitSet loaderIds) {
    loads.unload(now(), types, loaderIds);
  }

  @Override
  public void compiled(VmMethod method, int loopBci, int version, int codeSize) {
    compilations.add(now(), method, loopBci, version, codeSize);
  }

  @Override
  public Region uncaught(GuestThread thread, Handle error) {
    return failures.addUncaught(now(), thread, Throwables.copy(thread, error, false));
  }

  @Override
  public void printed(long pointer, int length) {
    byte[] bytes = new byte[length];
    Raw.copy(pointer, bytes, length);
    failures.addPrinted(ByteBuffer.wrap(bytes));
  }

  @Override
  public void signalled(String name) {
    failures.addSignal(now(), name);
  }

  @Override
  public void ending(Isolate isolate, Ending how, @Nullable GuestThread current) {
    if (isEnding.getAndSet(true)) return;
    duration = now();
    if (current != null) failures.noteEnding(how, current);
    HeapUsage usage = isolate.heap().usage();
    if (!isolate.safepoints().isStopping()) heap.add(duration, usage);
    if (!isWorthExamining(isolate, how, usage)) return;
    // Other endings come from threads that may hold what a stop of the world would wait for.
    boolean isOwnChoice = how instanceof Ending.Exited || how instanceof Ending.Threw;
    try {
      if (current != null && isOwnChoice) lastHeap = Inspection.survey(current);
      else if (how instanceof Ending.Exceeded(Limit limit) && limit != Limit.OUTPUT)
        lastHeap = new Inspection(isolate).survey();
    } catch (IsolateEndedError | CorruptGuestError | RuntimeException | OutOfMemoryError unfit) {
      // The guest ends all the same, and the report says that its heap was not examined.
    }
  }

  /** A run that fails, or leaves several loaders behind, is worth more than its share. */
  private boolean isWorthExamining(Isolate isolate, Ending how, HeapUsage usage) {
    long mebibytes = usage.old().used() + usage.survivors().used() >> 20;
    boolean isTroubled =
        !(how instanceof Ending.Exited(int status) && status == 0)
            || isolate.loaders().all().stream().filter(loader -> !loader.isBuiltIn()).count() > 1;
    return EXAMINATION_MILLIS + EXAMINATION_MILLIS_PER_MIB * mebibytes
        <= TimeUnit.NANOSECONDS.toMillis(duration) / SHARE_OF_RUN
            + (isTroubled ? MILLIS_FOR_TROUBLE : 0);
  }

  private long now() {
    return System.nanoTime() - isolate().startNanos();
  }

  public Isolate isolate() {
    return Objects.requireNonNull(observed);
  }

  /** Nanoseconds. All other times count from the same start. */
  public long duration() {
    return duration;
  }

  /** What held the heap and the guest's loaders at the end. Empty if that was not examined. */
  public List<Explanation> lastHeap() {
    return lastHeap;
  }

  public Failures failures() {
    return failures;
  }

  public HeapTimeline heap() {
    return heap;
  }

  public CycleHistory cycles() {
    return cycles;
  }

  public TimeProfile time() {
    return time;
  }

  public AllocationProfile allocation() {
    return allocation;
  }

  public LoadHistory loads() {
    return loads;
  }

  public Compilations compilations() {
    return compilations;
  }
}
