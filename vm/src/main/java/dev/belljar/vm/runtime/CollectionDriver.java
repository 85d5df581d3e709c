package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.ClassLayout;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.ClassGraph;
import dev.belljar.vm.gc.Crew;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.gc.PauseHistory;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.registry.Global;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs an isolate's collections: stops its threads and shows the heap their roots. */
public final class CollectionDriver implements Roots, Crew {
  private static final String SOFT_REFERENCE = "java/lang/ref/SoftReference";

  private final Isolate isolate;
  private final Metaspace metaspace;
  private final ReentrantLock turnToCollect = new ReentrantLock();

  /** The threads that are making an {@code OutOfMemoryError}, and may run out again. */
  private final Set<GuestThread> reporting = ConcurrentHashMap.newKeySet();

  private volatile @Nullable GuestThread referenceHandler;
  private long uptimeOfSoftClock;
  private volatile boolean isPauseWanted;
  private volatile long usedWhenAsked;

  CollectionDriver(Isolate isolate) {
    this.isolate = isolate;
    metaspace = new Metaspace(isolate);
  }

  public Metaspace metaspace() {
    return metaspace;
  }

  /** The slow path, for when the thread's buffer is used up. */
  @Ref
  int allocate(GuestThread thread, int classId, long size) {
    // A listener may have kept part of the buffer back.
    thread.limitBuffer(Long.MAX_VALUE);
    isolate.safepoints().tryRunningAlone(thread);
    int object = thread.tryAllocate(classId, size);
    if (object == 0) object = findRoom(thread, classId, size);
    // The thread may have started since the request, or have been unable to answer it.
    if (isPauseWanted) thread.limit = 0;
    for (IsolateListener each : isolate.listeners()) each.allocated(thread, object, size);
    return object;
  }

  private @Ref int findRoom(GuestThread thread, int classId, long size) {
    Heap heap = isolate.heap();
    long collections = heap.history().count();
    int object = heap.tryAllocate(thread, classId, size);
    if (object != 0) return object;
    try (var _ = thread.scope()) {
      // The caller may have let go of the last reference to the class.
      thread.handle(Mirrors.existing(thread, thread.classes.get(classId).elementType()));
      object = collectAndAllocate(thread, classId, size, collections);
    }
    if (object == 0) throw outOfMemory(thread, "Java heap space");
    return object;
  }

  private @Ref int collectAndAllocate(
      GuestThread thread, int classId, long size, long collectionsSeen) {
    Heap heap = isolate.heap();
    IntSupplier collection =
        () -> heap.collectAndAllocate(this, thread, classId, sizeByNow(classId, size));
    // Whoever has the turn is then among those who are stopped.
    if (isolate.safepoints().hasStoppedOthers()) return collect(thread, collection);
    try {
      try (var _ = thread.blocking()) {
        turnToCollect.lock();
      }
      // Threads tend to run out together, and one collection serves them all.
      int object =
          heap.history().count() == collectionsSeen
              ? 0
              : heap.tryAllocate(thread, classId, sizeByNow(classId, size));
      if (object != 0) return object;
      try (var _ = stopTheWorld(thread)) {
        return collect(thread, collection);
      }
    } finally {
      turnToCollect.unlock();
    }
  }

  /** Whether other threads that need a collection would have to wait for the current one. */
  public boolean isCurrentThreadsTurn() {
    return turnToCollect.isHeldByCurrentThread() || isolate.safepoints().hasStoppedOthers();
  }

  /** A hot swap may have added fields while the thread waited. */
  private long sizeByNow(int classId, long size) {
    return Math.max(size, isolate.classes().get(classId).instanceSize());
  }

  /** See {@link Heap#enlarge}. */
  public boolean enlarge(GuestThread thread, Map<VmClass, ClassLayout> layouts) {
    return collect(thread, () -> isolate.heap().enlarge(this, layouts) ? 1 : 0) != 0;
  }

  public void collectFull(GuestThread thread) {
    try (var _ = stopTheWorld(thread)) {
      isolate.heap().holdReferents(false);
      collectFull(thread, Cause.REQUESTED);
      usedWhenAsked = isolate.heap().usage().used();
    }
  }

  /** What the heap held after the last full collection that was asked for, and not forced. */
  public long usedWhenAsked() {
    return usedWhenAsked;
  }

  public void collectFull(GuestThread thread, Cause cause) {
    try (var _ = stopTheWorld(thread)) {
      collect(
          thread,
          () -> {
            isolate.heap().collectFull(this, cause, cause == Cause.METASPACE_EXHAUSTED);
            return 0;
          });
    }
  }

  /** {@code System.gc()}. */
  public void collectOnRequest(GuestThread thread) {
    if (!isolate.options().isOn(VmSwitch.EXPLICIT_GC_INVOKES_CONCURRENT)
        || isolate.fuel() != null
        || isolate.safepoints().hasStoppedOthers()) {
      collectFull(thread);
      return;
    }
    // A cycle that is under way takes for granted what has died since it began.
    finishCycle(thread);
    collectConcurrentlyIfAble(thread, Cause.REQUESTED);
    finishCycle(thread);
  }

  private void finishCycle(GuestThread thread) {
    PauseHistory history = isolate.heap().history();
    // Other threads may start one cycle after another, each with two pauses.
    long enough = history.marking().count() + 3;
    while (history.marking().count() < enough && isolate.heap().assistCycle()) thread.poll();
  }

  /** Starts a concurrent cycle if the collector has such, and otherwise collects in full. */
  void collectConcurrentlyIfAble(GuestThread thread, Cause cause) {
    try (var _ = stopTheWorld(thread)) {
      if (collect(thread, () -> isolate.heap().startCycle(this, cause) ? 1 : 0) == 0)
        collectFull(thread, cause);
    }
  }

  /** At a poll: runs the pause that a concurrent cycle waits for, if there is one. */
  void pauseIfWanted(GuestThread thread) {
    // Whoever has stopped the world expects no object to move.
    if (!isPauseWanted || isolate.safepoints().hasStoppedOthers()) return;
    isPauseWanted = false;
    try (var _ = stopTheWorld(thread);
        var _ = thread.scope()) {
      collect(
          thread,
          () -> {
            isolate.heap().advanceCycle(this);
            return 0;
          });
    }
  }

  /** Frees the host memory of idle monitors, without waiting for the next collection to. */
  void deflateMonitors(GuestThread thread) {
    try (var _ = stopTheWorld(thread)) {
      isolate.monitors().deflateIdle(isolate);
      if (!metaspace.hasRoomForMonitors(isolate.monitors().count()))
        isolate.kill("it holds too many monitors");
    }
  }

  /** Stops the other threads, unless the isolate has ended. */
  public Region stopTheWorld(GuestThread thread) {
    Region stopped = isolate.safepoints().stopOthers(thread);
    if (!isolate.hasEnded()) return stopped;
    stopped.close();
    throw new IsolateEndedError();
  }

  private @Ref int collect(GuestThread thread, IntSupplier collection) {
    assert isolate.safepoints().hasStoppedOthers();
    try {
      isolate.monitors().deflateIdle(isolate);
      long markings = markings();
      int object = collection.getAsInt();
      if (isolate.fuel() == null) advanceSoftClock(thread);
      else if (markings() != markings) holdReferentsIfRoomy();
      if (markings() != markings) metaspace.afterMarking();
      if (isolate.heap().pendingReferences() != 0) isolate.threads().startServices(thread);
      GuestThread handler = referenceHandler;
      if (handler != null && isolate.heap().pendingReferences() != 0) handler.wake();
      return object;
    } catch (RuntimeException | Error fault) {
      // The heap is half collected, so the other threads must not go on.
      isolate.crash(fault);
      throw new IsolateEndedError();
    }
  }

  /**
   * When the heap fills depends on how code is run, so a guest that counts fuel must not notice
   * such a collection. Only a heap that stays more than half full has to let go of what it can.
   */
  private void holdReferentsIfRoomy() {
    Heap heap = isolate.heap();
    heap.holdReferents(heap.usage().used() < heap.max() / 2);
  }

  private long markings() {
    PauseHistory history = isolate.heap().history();
    return history.full().count() + history.marking().count();
  }

  /** The clock advances by a difference, so that it goes on from where a snapshot left it. */
  private void advanceSoftClock(GuestThread thread) {
    VmClass soft = thread.engine().image().findLoaded(SOFT_REFERENCE);
    if (soft == null || !Initialization.isDone(thread, soft)) return;
    long uptime = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - isolate.startNanos());
    long clock = Mirrors.getStatic(thread, SOFT_REFERENCE, "clock") + uptime - uptimeOfSoftClock;
    uptimeOfSoftClock = uptime;
    Mirrors.putStatic(thread, SOFT_REFERENCE, "clock", clock);
    isolate.heap().setSoftClock(clock);
  }

  /** Blocks the guest's one reference handler until there is work for it. */
  public void awaitPendingReferences(GuestThread thread) {
    referenceHandler = thread;
    while (isolate.heap().pendingReferences() == 0) thread.sleep(0);
  }

  /** Runs no guest code. The error has a stack trace if the heap has room left for one. */
  GuestException outOfMemory(GuestThread thread, String area) {
    if (isolate.registry().global(Global.OUT_OF_MEMORY_ERROR) == 0) {
      isolate.kill("there is too little memory to boot the JDK (" + area + ")");
      throw new IsolateEndedError();
    }
    if (!reporting.add(thread))
      return thread.raise(isolate.registry().global(Global.OUT_OF_MEMORY_ERROR));
    // Whether there is room for a stack trace depends on how the code is run, so that is free.
    long fuel = thread.fuel;
    try (var _ = thread.scope()) {
      for (IsolateListener each : isolate.listeners()) each.exhausted(thread, area);
      Handle error =
          thread.handle(Allocation.instance(thread, thread.jdkClass(Exceptions.OUT_OF_MEMORY)));
      error.putString("detailMessage", area);
      Backtrace.fill(thread, error);
      return thread.raise(error);
    } finally {
      thread.fuel = fuel;
      reporting.remove(thread);
    }
  }

  @Override
  public void execute(Runnable task) {
    isolate.engine().collectorThreads().execute(isolate, task);
  }

  @Override
  public int processors() {
    int machine = Runtime.getRuntime().availableProcessors();
    int allowed = isolate.options().processors();
    return allowed > 0 ? Math.min(allowed, machine) : machine;
  }

  @Override
  public void requestPause() {
    isPauseWanted = true;
    for (GuestThread thread : isolate.threads().all()) thread.limit = 0;
  }

  @Override
  public boolean hasEnded() {
    return isolate.hasEnded();
  }

  @Override
  public void forEachMutator(Consumer<Mutator> action) {
    isolate.threads().all().forEach(action);
  }

  @Override
  public void updateStrong(IntUnaryOperator update) {
    isolate.threads().updateRoots(update);
    isolate.registry().updateStrong(update);
  }

  @Override
  public @Nullable ClassGraph classGraph() {
    return Unloading.start(isolate);
  }

  @Override
  public void updateClassOwners(IntUnaryOperator update) {
    isolate.registry().updateClassOwners(update);
  }

  @Override
  public void updateWeak(IntUnaryOperator update) {
    isolate.registry().updateWeak(update);
    isolate.monitors().updateReferences(update);
  }
}
