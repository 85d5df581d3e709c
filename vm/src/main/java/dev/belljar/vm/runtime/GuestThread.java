package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.fuel.Fuel;
import dev.belljar.vm.fuel.Runner;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.memory.Status;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.outcome.Limit;
import dev.belljar.vm.posix.Entropy;
import dev.belljar.vm.registry.WellKnown;
import dev.belljar.vm.stack.Frames;
import dev.belljar.vm.stack.StackCursor;
import dev.belljar.vm.stack.StackUse;
import dev.belljar.vm.stack.ThreadDebugger;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A guest thread, and the VM's way to act on it. Only its own host thread uses it, except where a
 * method says otherwise.
 *
 * <p>Invariant: the thread touches guest memory only while it is running, and a collection starts
 * only when no other thread is. It stops running at a {@link #poll} and inside {@link #blocking}.
 */
public final class GuestThread extends ThreadContext {
  /**
   * Room past the limit for what is written before it is checked: a compiled frame, the interpreted
   * ones of its exit, and the same again for their callee.
   */
  static final int STACK_SLACK = 6 * Frames.MAX_COMPILED_SIZE;

  /** The size of the {@link #transferBuffer}, which holds any datagram whole. */
  public static final int TRANSFER_SIZE = 64 << 10;

  private static final int[] NO_INSTRUCTIONS = {};

  private final Isolate isolate;
  private final int id;

  /** For {@code bastore}, which treats such arrays differently. */
  public final int booleanArrayId;

  private final GuestException carrier = new GuestException();
  private final Region endBlocking = this::resume;
  private long stackLimit;

  /**
   * Where frames must end: before the stack does, while it runs on a host thread of the embedder's.
   */
  private long frameLimit;

  /** No frame has ended beyond this. The check on entry fails here too, so that it is moved on. */
  private long watermark;

  /** The guest's {@code Thread}. */
  public @Ref int threadObject;

  public @Ref int scopedValueCache;

  private @Ref int pendingException;
  private Handle[] handles = new Handle[8];
  private int handleCount;
  private long transferBuffer;

  /** Zero until the first identity hash, since drawing it takes a system call. */
  private int hashSeed;

  /** Where a virtual thread has its stack from. Null for any other thread. */
  final @Nullable VirtualThreads virtualThreads;

  // What the thread counts for in the isolate's limits.
  public boolean isService;
  long extraStack;

  volatile boolean running;
  private volatile boolean owesSample;
  private volatile @Nullable Consumer<GuestThread> errand;
  volatile @Nullable Thread hostThread;

  /** Null unless the embedder's threads run this one. */
  public volatile Embedder.@Nullable Lender lender;

  /** The calls to the embedder that are under way. */
  public int callbacks;

  /** The monitor that the thread waits to enter or to be notified on. */
  public volatile @Nullable Monitor awaitedMonitor;

  /** The class that the thread waits for another to initialise. */
  public volatile @Nullable VmClass awaitedClass;

  /** The permit of {@code Unsafe.park}. Any thread may grant it. */
  public final AtomicBoolean permit = new AtomicBoolean();

  public final WaitStatistics waits = new WaitStatistics();

  /** Null unless a debugger can see this thread. */
  public @Nullable ThreadDebugger debugger;

  /** The code from which the interpreter runs single instructions. It is all zeros otherwise. */
  public int[] loneInstruction = NO_INSTRUCTIONS;

  /** Null unless the isolate counts fuel. */
  private final @Nullable Metered metered;

  GuestThread(Isolate isolate, int id, long stackSize) {
    this(isolate, id, Raw.UNSAFE.allocateMemory(stackSize + STACK_SLACK), stackSize, null);
  }

  /** A virtual thread, whose stack limit grows on demand. */
  GuestThread(Isolate isolate, int id, long stack, VirtualThreads virtualThreads) {
    this(isolate, id, stack, VirtualThreads.FIRST_GRANT, virtualThreads);
  }

  private GuestThread(
      Isolate isolate,
      int id,
      long stack,
      long stackSize,
      @Nullable VirtualThreads virtualThreads) {
    super(isolate.memory(), isolate.classes(), id, stack);
    this.virtualThreads = virtualThreads;
    this.isolate = isolate;
    this.id = id;
    this.booleanArrayId = isolate.engine().known().booleanArray.id();
    this.stackLimit = stackBase + stackSize;
    this.frameLimit = stackLimit;
    // A virtual thread's stack counts against the heap, and nobody asks a dedicated engine.
    boolean isWatched = virtualThreads == null && !isolate.engine().options().singleIsolate();
    this.watermark = isWatched ? stackBase + StackUse.FIRST_MARK : Long.MAX_VALUE;
    this.limit = Math.min(stackLimit, watermark);
    Fuel count = isolate.fuel();
    this.metered = count == null ? null : new Metered(count);
    long room = virtualThreads == null ? stackSize : isolate.options().stackSize();
    this.stackRoom = (int) (room / Threads.METERED_STACK_SCALE);
  }

  public Isolate isolate() {
    return isolate;
  }

  public Engine engine() {
    return isolate.engine();
  }

  public WellKnown known() {
    return isolate.engine().known();
  }

  /** Positive, and unique among the isolate's live threads. */
  public int id() {
    return id;
  }

  public @Nullable Monitor awaitedMonitor() {
    return awaitedMonitor;
  }

  public @Nullable Thread hostThread() {
    Embedder.Lender embedder = lender;
    return embedder == null ? hostThread : embedder.runner();
  }

  /** A class of the JDK image that the VM relies on. */
  public VmClass jdkClass(String name) {
    return engine().image().require(name);
  }

  @Override
  public Code prepare(VmMethod method) {
    try (var _ = method.holder().isOfImage() ? Meter.engineWork() : null) {
      synchronized (method) {
        if (method.ownCode() instanceof Code.Unprepared) {
          method.baseline = engine().layers().code().initialCode(method);
          method.setCode(method.baseline);
          if (isolate.debugger() instanceof UpperLayers.Debugger agent) agent.prepared(method);
        }
        return method.code;
      }
    } catch (LinkageFailure failure) {
      throw raise(failure);
    }
  }

  /** Keeps track of a reference until the current native returns or the enclosing scope ends. */
  public Handle handle(@Ref int reference) {
    // The VM may have found it in a weak table, or by a walk of the heap.
    Barrier.keepAlive(this, reference);
    if (handleCount == handles.length) handles = Arrays.copyOf(handles, 2 * handleCount);
    return handles[handleCount++] = new Handle(this, reference);
  }

  /** Releases, when it is closed, the handles that were made meanwhile. */
  public Region scope() {
    return new Scope(this, handleCount);
  }

  /**
   * Not a lambda, which the host allocates through a native call until it has optimised the code.
   */
  private record Scope(GuestThread thread, int mark) implements Region {
    @Override
    public void close() {
      thread.releaseHandles(mark);
    }
  }

  /** Lets the VM work for guest code whose newest frame ends here and has its marker written. */
  public Region enterVm(long frameEnd) {
    top = frameEnd;
    return scope();
  }

  /** The pointer to host memory that a native may use until it returns or calls the guest. */
  public long transferBuffer() {
    if (transferBuffer == 0) transferBuffer = Raw.UNSAFE.allocateMemory(TRANSFER_SIZE);
    return transferBuffer;
  }

  public int handleMark() {
    return handleCount;
  }

  public void releaseHandles(int mark) {
    handleCount = mark;
  }

  /**
   * Lets collections go ahead while the thread waits. Until it is closed, guest memory is off
   * limits.
   */
  public Region blocking() {
    running = false;
    Embedder.Lender embedder = lender;
    return embedder == null ? endBlocking : Region.nest(endBlocking, embedder.waiting());
  }

  public void resume() {
    isolate.safepoints().resume(this);
    if (owesSample) giveSample();
    Ending ending = isolate.ending();
    if (ending != null) {
      if (ending.isKill()) for (IsolateListener each : isolate.listeners()) each.unwinding(this);
      limit = 0;
      throw new IsolateEndedError();
    }
    if (debugger != null) debugger.resuming();
  }

  /** Any thread may call this. The isolate's listeners are called at the next safepoint. */
  public void requestSample() {
    owesSample = true;
    if (running) limit = 0;
  }

  /**
   * Any thread may call this. The action runs at the thread's next poll, unless another has taken
   * its place by then. It may walk the stack, but must not collect.
   */
  public void runAtNextPoll(Consumer<GuestThread> action) {
    errand = action;
    limit = 0;
  }

  private void giveSample() {
    owesSample = false;
    for (IsolateListener each : isolate.listeners()) each.sampled(this);
  }

  /** Ends a call of the embedder's, between which the thread counts as blocked. */
  public void pause() {
    running = false;
  }

  /** Whether the thread is at work, and not waiting. Any thread may ask. */
  public boolean isRunning() {
    return running;
  }

  /** Whether this is one of the threads that every JVM has, such as the finalizer. */
  public boolean isService() {
    return isService;
  }

  /**
   * A safepoint: objects may move, and a kill takes effect. Long natives call it between chunks.
   */
  public void poll() {
    if (limit != 0) return;
    // The limit is set before the request is read, so that a new one is not lost.
    limit = Math.min(frameLimit, watermark);
    resume();
    Consumer<GuestThread> action = errand;
    if (action != null) {
      errand = null;
      action.accept(this);
    }
    if (isolate.monitors().isCrowded()) isolate.collector().deflateMonitors(this);
    isolate.collector().pauseIfWanted(this);
  }

  /** Throws the guest's {@code StackOverflowError} if a frame that ends here does not fit. */
  public void checkStack(long frameEnd) {
    if (!hasStackFor(frameEnd)) throw Exceptions.stackOverflow(this);
  }

  public boolean hasStackFor(long frameEnd) {
    if (frameEnd > stackLimit && virtualThreads != null) {
      stackLimit = stackBase + virtualThreads.extendGrant(stackSize(), frameEnd - stackBase);
      limitStack(stackSize());
    }
    if (frameEnd > watermark && watermark < stackLimit) raiseWatermark(frameEnd);
    return frameEnd <= stackLimit;
  }

  private void raiseWatermark(long frameEnd) {
    long raised = Math.min(stackLimit, stackBase + StackUse.markAbove(frameEnd - stackBase));
    isolate.threads().stackUse().add(raised - watermark);
    watermark = raised;
    limit = 0;
  }

  /** Whether a frame that ends here must be run by {@link #onLargerHostStack}. */
  public boolean outgrowsHostStack(long frameEnd) {
    return frameEnd > frameLimit && frameLimit != stackLimit;
  }

  /** The thread stays running meanwhile, so arguments in flight stay valid. */
  public long onLargerHostStack(Supplier<Long> call) {
    return Objects.requireNonNull(lender).onLargerStack(call);
  }

  /** Like {@link #checkStack}, for a recursion within the VM, which cannot change host threads. */
  void checkStackInPlace(long frameEnd) {
    checkStack(frameEnd);
    if (frameEnd > frameLimit + 2 * Frames.MAX_COMPILED_SIZE) throw Exceptions.stackOverflow(this);
  }

  public void limitStack(long bytes) {
    frameLimit = stackBase + bytes;
    limit = 0; // The next poll takes it up, and loses no request for a safepoint.
  }

  /**
   * The host thread had its interrupt flag cleared. A kill sets it, or an embedder who cancels a
   * call.
   */
  public void noteInterrupt() {
    Embedder.Lender embedder = lender;
    if (embedder != null) embedder.cancel(Thread.currentThread());
  }

  /** Blocks until {@link #wake}, for so many nanoseconds if positive, or spuriously. */
  public void sleep(long nanos) {
    Metered scheduled = scheduled();
    if (scheduled != null) scheduled.count.sleep(scheduled, nanos);
    else park(nanos);
  }

  private void park(long nanos) {
    try (var _ = blocking()) {
      if (isolate.hasEnded()) return;
      if (Thread.interrupted()) noteInterrupt(); // A flag left set would turn this into a spin.
      if (isolate.hasEnded()) return;
      if (nanos > 0) LockSupport.parkNanos(nanos);
      else LockSupport.park();
    }
  }

  /** Any thread may call this. */
  public void wake() {
    Metered scheduled = scheduled();
    if (scheduled != null) scheduled.count.wake(scheduled);
    else LockSupport.unpark(hostThread());
  }

  /** Lets other threads run. */
  public void yieldTurn() {
    Metered scheduled = scheduled();
    if (scheduled != null) {
      scheduled.count.yieldTurn(scheduled);
      return;
    }
    try (var _ = blocking()) {
      Thread.yield();
    }
  }

  /**
   * Whether the thread takes turns. It must then wait for other threads by {@link #sleep} alone.
   */
  public boolean isScheduled() {
    return scheduled() != null;
  }

  private @Nullable Metered scheduled() {
    return metered != null && metered.isCounted() && metered.count.isDeterministic()
        ? metered
        : null;
  }

  /** The guest's {@code System.nanoTime}. */
  public long nanoTime() {
    Metered scheduled = scheduled();
    return scheduled == null ? System.nanoTime() : scheduled.count.clock(scheduled);
  }

  /** The guest's time of day. */
  public Instant now() {
    return isScheduled() ? Fuel.EPOCH.plusNanos(nanoTime()) : Instant.now();
  }

  public long currentTimeMillis() {
    return isScheduled() ? now().toEpochMilli() : System.currentTimeMillis();
  }

  /** At a checkpoint whose slice is empty. Other threads may run meanwhile, and objects move. */
  public void refuel() {
    Objects.requireNonNull(metered).count.refuel(metered);
  }

  /** Starts the isolate's count; see {@link Fuel#begin}. */
  public void beginCounting(long clock) {
    if (metered != null) metered.count.begin(metered, clock);
  }

  /** Whoever starts the thread calls this, so that the order of threads is the guest's doing. */
  void admit() {
    if (metered != null) metered.count.admit(metered, false);
  }

  void awaitTurn() {
    if (metered != null) metered.count.awaitTurn(metered);
  }

  void dismiss() {
    if (metered != null) metered.count.dismiss(metered);
  }

  /** Has an embedder's call counted and scheduled, until the region is closed. */
  public Region counting() {
    if (metered == null || metered.isCounted()) return Region.NONE;
    metered.count.admit(metered, true);
    awaitTurn();
    return this::dismiss;
  }

  private final class Metered extends Runner {
    final Fuel count;

    Metered(Fuel count) {
      super(GuestThread.this);
      this.count = count;
    }

    @Override
    protected void parkUntil(BooleanSupplier condition) {
      while (!condition.getAsBoolean()) park(0);
    }

    @Override
    protected void unpark() {
      LockSupport.unpark(hostThread());
    }

    @Override
    protected boolean isCurrentThread() {
      return hostThread() == Thread.currentThread();
    }

    @Override
    protected boolean mayYield() {
      return !isolate.safepoints().hasStoppedOthers();
    }

    @Override
    protected void collect() {
      isolate.collector().collectFull(GuestThread.this);
    }

    @Override
    protected void runOut() {
      isolate.end(new Ending.Exceeded(Limit.FUEL));
      resume();
    }

    @Override
    protected void block(Runnable wait) {
      try (var _ = blocking()) {
        wait.run();
      }
    }
  }

  /** Makes the throwable pending. Use as {@code throw thread.raise(...)}. */
  public GuestException raise(@Ref int throwable) {
    pendingException = throwable;
    return carrier;
  }

  public GuestException raise(Handle throwable) {
    return raise(throwable.ref());
  }

  /** Raises a new exception of a JDK class, given by its internal name. */
  public GuestException raise(String className, @Nullable String message) {
    return raise(Exceptions.create(this, className, message));
  }

  public GuestException raise(LinkageFailure failure) {
    return raise(failure.errorClass(), failure.getMessage());
  }

  /** The throwable of the {@link GuestException} in flight. */
  public @Ref int pendingException() {
    return pendingException;
  }

  /** Ends the flight of the {@link GuestException} that was just caught. */
  public @Ref int takeException() {
    int throwable = pendingException;
    pendingException = 0;
    return throwable;
  }

  int nextHash() {
    // Hashes steer the JDK's maps, so a count that is to be repeatable needs them seeded.
    if (hashSeed == 0)
      hashSeed = (int) (metered == null ? Entropy.nextLong() : metered.count.nextRandom()) | 1;
    hashSeed ^= hashSeed << 13;
    hashSeed ^= hashSeed >>> 17;
    hashSeed ^= hashSeed << 5;
    return Math.max(1, hashSeed & Status.MAX_PAYLOAD);
  }

  /** The collector calls this while the thread is stopped. */
  void updateRoots(IntUnaryOperator update) {
    threadObject = update.applyAsInt(threadObject);
    scopedValueCache = update.applyAsInt(scopedValueCache);
    pendingException = update.applyAsInt(pendingException);
    for (int i = 0; i < handleCount; i++) handles[i].set(update.applyAsInt(handles[i].ref()));
    new StackCursor(this).updateReferences(update);
  }

  /** Only before the thread has started. */
  void halveStack() {
    stackLimit = stackBase + stackSize() / 2;
    frameLimit = stackLimit;
    limit = 0; // So that its first poll takes the new one, and any request that came meanwhile.
  }

  public long stackSize() {
    return stackLimit - stackBase;
  }

  void releaseStack() {
    if (watermark != Long.MAX_VALUE)
      isolate.threads().stackUse().add(stackBase + StackUse.FIRST_MARK - watermark);
    if (virtualThreads == null) Raw.UNSAFE.freeMemory(stackBase);
    else virtualThreads.releaseStack(stackBase, stackSize());
    Raw.UNSAFE.freeMemory(transferBuffer);
  }
}
